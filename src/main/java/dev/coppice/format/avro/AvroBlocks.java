package dev.coppice.format.avro;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.primitives.Bytes;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.ByteSizes;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.Spreadsheets;
import dev.coppice.format.typed.BadFile;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * An Avro file's header, and then its blocks. The library's own reader takes a cut, or an empty block, for the end of
 * the file, and allocates whatever length a file declares.
 */
final class AvroBlocks {
    /** A block or a row of up to this size needs no room of its own. */
    static final int SMALL_BYTES = 4 << 20;

    private static final int MAX_HEADER_BYTES = 4 << 20;
    private static final int MAX_BLOCK_BYTES = 64 << 20;
    private static final String CUT_SHORT = "it ends in the middle of a block, or of its header";

    private final InputStream content;
    private final BinaryDecoder in;
    private final Runnable makeRoom;
    private final byte[] sync = new byte[DataFileConstants.SYNC_SIZE];
    private String schema = "";
    private String codec = DataFileConstants.NULL_CODEC;

    record Block(long rows, byte[] bytes) {}

    /**
     * @param content is buffered, and from its start
     * @param makeRoom is run before a large block is read
     */
    AvroBlocks(SourceFile file, InputStream content, Runnable makeRoom) throws IOException {
        this.makeRoom = makeRoom;
        this.content = content;
        this.in = DecoderFactory.get().directBinaryDecoder(content, null);
        byte[] magic = content.readNBytes(DataFileConstants.MAGIC.length);
        if (!Arrays.equals(magic, DataFileConstants.MAGIC)) {
            Spreadsheets.refuse(file, new SequenceInputStream(new ByteArrayInputStream(magic), content));
            throw new BadFile("is not an Avro data file.");
        }
        try {
            readMetadata();
            in.readFixed(sync);
        } catch (EOFException e) {
            throw BadFile.damaged(CUT_SHORT);
        }
    }

    private void readMetadata() throws IOException {
        int used = 0;
        for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
            byte[] key = take(in.readLong(), used, MAX_HEADER_BYTES, "a header");
            byte[] value = take(in.readLong(), used + key.length, MAX_HEADER_BYTES, "a header");
            used += key.length + value.length + 2;
            String name = new String(key, StandardCharsets.UTF_8);
            if (name.equals(DataFileConstants.SCHEMA)) {
                schema = new String(value, StandardCharsets.UTF_8);
            } else if (name.equals(DataFileConstants.CODEC)) {
                codec = new String(value, StandardCharsets.UTF_8);
            }
        }
    }

    /** As JSON. */
    String schema() {
        return schema;
    }

    /** Null after the last. */
    @Nullable
    Block next() throws IOException {
        content.mark(1);
        if (content.read() < 0) {
            return null;
        }
        content.reset();
        long rows;
        byte[] stored;
        byte[] marker = new byte[sync.length];
        try {
            rows = in.readLong();
            stored = take(in.readLong(), 0, MAX_BLOCK_BYTES, "a block");
            in.readFixed(marker);
        } catch (EOFException e) {
            throw BadFile.damaged(CUT_SHORT);
        }
        if (!Arrays.equals(marker, sync)) {
            throw BadFile.damaged("a block does not end with the file's marker");
        }
        byte[] bytes = decompress(stored);
        if (rows < 0 || rows > bytes.length) {
            throw BadFile.damaged("a block of " + bytes.length + " bytes declares " + rows + " rows");
        }
        return new Block(rows, bytes);
    }

    /** Memory is taken only for bytes that are there. */
    private byte[] take(long length, int before, int limit, String part) throws IOException {
        if (length < 0) {
            throw BadFile.damaged(part + " declares a negative length");
        }
        if (length > limit - before) {
            throw new BadFile("is damaged, or too large in one place: " + part + " declares " + length
                    + " bytes, and the limit is " + ByteSizes.format(limit) + ".");
        }
        expect(length);
        byte[] bytes = content.readNBytes((int) length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return bytes;
    }

    private void expect(long bytes) {
        if (bytes > SMALL_BYTES) {
            makeRoom.run();
        }
    }

    private byte[] decompress(byte[] stored) {
        try {
            return switch (codec) {
                case DataFileConstants.NULL_CODEC -> stored;
                case DataFileConstants.DEFLATE_CODEC -> inflate(stored);
                case DataFileConstants.SNAPPY_CODEC -> unsnap(stored);
                case DataFileConstants.ZSTANDARD_CODEC ->
                    drain(new ZstdInputStreamNoFinalizer(
                            new ByteArrayInputStream(stored), RecyclingBufferPool.INSTANCE));
                default ->
                    throw new BadFile("is compressed with " + ReadAttempt.quote(codec)
                            + ", which is not supported. Use deflate, snappy or zstandard.");
            };
        } catch (IOException e) {
            throw BadFile.damaged("a block cannot be decompressed");
        }
    }

    private byte[] inflate(byte[] stored) throws IOException {
        Inflater inflater = new Inflater(true);
        try {
            return drain(new InflaterInputStream(new ByteArrayInputStream(stored), inflater, 1 << 13));
        } finally {
            inflater.end();
        }
    }

    private byte[] drain(InputStream plain) throws IOException {
        try (plain) {
            byte[] start = plain.readNBytes(SMALL_BYTES + 1);
            expect(start.length);
            byte[] rest = start.length > SMALL_BYTES ? plain.readNBytes(MAX_BLOCK_BYTES - start.length) : new byte[0];
            if (plain.read() >= 0) {
                throw tooLarge();
            }
            return rest.length == 0 ? start : Bytes.concat(start, rest);
        }
    }

    /** A checksum of the plain bytes follows the compressed ones. */
    private byte[] unsnap(byte[] stored) throws IOException {
        int length = stored.length - Integer.BYTES;
        if (length <= 0) {
            throw new EOFException();
        }
        int size = Snappy.uncompressedLength(stored, 0, length);
        if (size < 0 || size > MAX_BLOCK_BYTES) {
            throw tooLarge();
        }
        expect(size);
        byte[] bytes = new byte[size];
        Snappy.uncompress(stored, 0, length, bytes, 0);
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        if ((int) checksum.getValue() != ByteBuffer.wrap(stored).getInt(length)) {
            throw BadFile.damaged("a block fails its checksum");
        }
        return bytes;
    }

    private static BadFile tooLarge() {
        return new BadFile(
                "has a block that decompresses to more than the limit of " + ByteSizes.format(MAX_BLOCK_BYTES) + ".");
    }
}
