package dev.coppice.format.arrow;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import com.google.common.base.Preconditions;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.append.Allowance;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Hands out a record batch's nodes and buffers in their order. No buffer can be read past its end. */
final class ArrowBody {
    private static final long UNCOMPRESSED = -1;

    /** One field's values. */
    record Node(int length, @Nullable ByteBuffer validity) {
        boolean has(int index) {
            Objects.checkIndex(index, length);
            return validity == null || bit(validity, index);
        }
    }

    private final RecordBatch batch;
    private final ByteBuffer body;
    private final Allowance allowance;
    private int nodes;
    private int buffers;

    ArrowBody(RecordBatch batch, ByteBuffer body, Allowance allowance) {
        this.batch = batch;
        this.body = body;
        this.allowance = allowance;
    }

    static CoppiceException damaged() {
        return CoppiceException.invalid(
                "The rows are not one Arrow record batch in the IPC format, with the writer's schema.");
    }

    static int count(long stated) {
        return (int) Objects.checkIndex(stated, Integer.MAX_VALUE);
    }

    static boolean bit(ByteBuffer bits, int index) {
        return (bits.get(index >> 3) >> (index & 7) & 1) != 0;
    }

    Allowance allowance() {
        return allowance;
    }

    Node nextNode() {
        FieldNode node = batch.nodes(Objects.checkIndex(nodes++, batch.nodesLength()));
        ByteBuffer validity = nextBuffer();
        return new Node(count(node.length()), node.nullCount() == 0 ? null : validity);
    }

    ByteBuffer nextBuffer() {
        Buffer place = batch.buffers(Objects.checkIndex(buffers++, batch.buffersLength()));
        ByteBuffer buffer =
                body.slice(count(place.offset()), count(place.length())).order(ByteOrder.LITTLE_ENDIAN);
        BodyCompression compression = batch.compression();
        if (compression != null && buffer.hasRemaining()) {
            long length = buffer.getLong();
            buffer = length == UNCOMPRESSED ? buffer.slice() : expand(buffer, count(length), compression.codec());
        }
        return buffer.order(ByteOrder.LITTLE_ENDIAN);
    }

    private ByteBuffer expand(ByteBuffer packed, int length, byte codec) {
        allowance.spend((long) length + packed.remaining());
        byte[] expanded = new byte[length];
        int from = packed.arrayOffset() + packed.position();
        try {
            long size = length == 0
                    ? 0
                    : switch (codec) {
                        case CompressionType.ZSTD ->
                            Zstd.decompressByteArray(expanded, 0, length, packed.array(), from, packed.remaining());
                        // lz4-java cannot read the linked blocks that Arrow's C++ writes.
                        case CompressionType.LZ4_FRAME ->
                            new FramedLZ4CompressorInputStream(
                                            new ByteArrayInputStream(packed.array(), from, packed.remaining()))
                                    .readNBytes(expanded, 0, length);
                        default -> throw damaged();
                    };
            Preconditions.checkArgument(size == length);
        } catch (IOException | ZstdException e) {
            throw damaged();
        }
        return ByteBuffer.wrap(expanded);
    }

    void checkAllRead() {
        Preconditions.checkArgument(nodes == batch.nodesLength() && buffers == batch.buffersLength());
    }
}
