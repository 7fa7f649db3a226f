package dev.coppice.format.arrow;

import com.github.luben.zstd.Zstd;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.apache.arrow.flatbuf.CompressionType;

/** Compresses the buffers of a record batch, each by itself. */
public enum BufferCodec {
    /** The library's writer of frames would allocate two blocks for each buffer, and copy through both. */
    LZ4_FRAME(CompressionType.LZ4_FRAME) {
        private static final int BLOCK = 64 << 10;
        private static final int AS_IT_IS = 1 << 31;

        /** The magic number, independent blocks of that size with no checksums, and the checksum of saying so. */
        private final byte[] header = {0x04, 0x22, 0x4D, 0x18, 0x60, 0x40, (byte) 0x82};

        @Override
        void compress(byte[] bytes, int length, ByteBuffer out) {
            LZ4Compressor compressor = LZ4Factory.fastestInstance().fastCompressor();
            out.put(header);
            for (int from = 0; from < length; from += BLOCK) {
                int size = Math.min(BLOCK, length - from);
                int packed = compressor.compress(bytes, from, size, out.array(), out.position() + Integer.BYTES);
                if (packed < size) {
                    out.putInt(packed).position(out.position() + packed);
                } else {
                    out.putInt(size | AS_IT_IS).put(bytes, from, size);
                }
            }
            out.putInt(0);
        }
    },

    ZSTD(CompressionType.ZSTD) {
        private static final int FASTEST = 1;

        @Override
        void compress(byte[] bytes, int length, ByteBuffer out) {
            long packed =
                    Zstd.compressByteArray(out.array(), out.position(), out.remaining(), bytes, 0, length, FASTEST);
            out.position(out.position() + (int) packed);
        }
    };

    final byte id;

    BufferCodec(byte id) {
        this.id = id;
    }

    /** Neither makes more of so many bytes. */
    static int bound(int length) {
        return length + length / 128 + 128;
    }

    /** @param out little-endian, over a whole array */
    abstract void compress(byte[] bytes, int length, ByteBuffer out);
}
