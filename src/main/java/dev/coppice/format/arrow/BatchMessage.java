package dev.coppice.format.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.ArrowBuffer;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.FBSerializables;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Lays out the IPC message of one record batch after another, in memory that it uses again. Arrow's own writer takes only
 * native buffers, which would cost two more copies.
 */
final class BatchMessage {
    private static final int ALIGNMENT = 8;

    private final @Nullable BufferCodec codec;
    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<ArrowBuffer> buffers = new ArrayList<>();
    private ByteBuffer body = allocate(0);
    private ByteBuffer plain = allocate(0);

    BatchMessage(@Nullable BufferCodec codec) {
        this.codec = codec;
    }

    private static ByteBuffer allocate(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static ByteBuffer withRoom(ByteBuffer buffer, int more) {
        return buffer.remaining() >= more
                ? buffer
                : allocate(Math.max(buffer.position() + more, 2 * buffer.capacity()))
                        .put(buffer.flip());
    }

    private static int padding(int length) {
        return -length & (ALIGNMENT - 1);
    }

    void addNode(int values, int nulls) {
        nodes.add(new ArrowFieldNode(values, nulls));
    }

    /** @param filling puts exactly that many bytes */
    void addBuffer(int length, Consumer<ByteBuffer> filling) {
        int start = body.position();
        body = withRoom(body, BufferCodec.bound(length) + Long.BYTES + ALIGNMENT);
        if (codec == null || length == 0) {
            filling.accept(body);
        } else {
            plain = withRoom(plain.clear(), length);
            filling.accept(plain);
            codec.compress(plain.array(), length, body.putLong(length));
        }
        buffers.add(new ArrowBuffer(start, body.position() - start));
        body.put(new byte[padding(body.position())]);
    }

    /** The message's head and its body, which are good until more is added. */
    List<ByteBuffer> finish(int rows) {
        ByteBuffer metadata = metadata(rows);
        int length = metadata.remaining() + padding(metadata.remaining());
        ByteBuffer head = allocate(2 * Integer.BYTES + length)
                .putInt(MessageSerializer.IPC_CONTINUATION_TOKEN)
                .putInt(length)
                .put(metadata);
        List<ByteBuffer> message = List.of(head.clear(), body.duplicate().flip());
        nodes.clear();
        buffers.clear();
        body.clear();
        return message;
    }

    private ByteBuffer metadata(int rows) {
        FlatBufferBuilder out = new FlatBufferBuilder();
        RecordBatch.startNodesVector(out, nodes.size());
        int nodesAt = FBSerializables.writeAllStructsToVector(out, nodes);
        RecordBatch.startBuffersVector(out, buffers.size());
        int buffersAt = FBSerializables.writeAllStructsToVector(out, buffers);
        int compressionAt =
                codec == null ? 0 : BodyCompression.createBodyCompression(out, codec.id, BodyCompressionMethod.BUFFER);
        int batchAt = RecordBatch.createRecordBatch(out, rows, nodesAt, buffersAt, compressionAt, 0);
        return MessageSerializer.serializeMessage(
                out, MessageHeader.RecordBatch, batchAt, body.position(), IpcOption.DEFAULT);
    }
}
