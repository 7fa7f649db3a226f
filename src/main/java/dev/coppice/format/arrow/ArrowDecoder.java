package dev.coppice.format.arrow;

import com.google.common.base.Preconditions;
import com.google.flatbuffers.Table;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.append.Allowance;
import dev.coppice.format.append.DecodedRows;
import dev.coppice.format.append.WriterFields;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;

/**
 * Reads Arrow's record batches, by one writer's schema, as the columns of one table's. It reads the messages where they
 * lie, since Arrow's own loaders allocate whatever lengths these state, and check no offset.
 */
public final class ArrowDecoder {
    private static final int CONTINUATION = -1;

    private final WriterFields fields;
    private final ArrowColumns columns;

    /** Throws if the schemas do not match. */
    public ArrowDecoder(byte[] writerSchema, dev.coppice.metadata.Schema table) {
        try {
            Schema schema = new Schema();
            header(littleEndian(writerSchema), MessageHeader.Schema, schema);
            if (schema.endianness() != Endianness.Little) {
                throw CoppiceException.notSupported("Big-endian Arrow data");
            }
            List<Field> top = ArrowColumns.list(schema.fieldsLength(), schema::fields);
            this.fields = ArrowColumns.match("", top, table.columns());
            this.columns = new ArrowColumns(top, fields);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw CoppiceException.invalid("The writer's schema is not an Arrow schema in the IPC format.");
        }
    }

    public DecodedRows decode(byte[] recordBatch, Allowance allowance) {
        try {
            ByteBuffer bytes = littleEndian(recordBatch);
            RecordBatch batch = new RecordBatch();
            header(bytes, MessageHeader.RecordBatch, batch);
            int count = ArrowBody.count(batch.length());
            ArrowBody body = new ArrowBody(batch, bytes.slice(), allowance);
            ArrowColumns.Opened values = columns.open(body);
            body.checkAllRead();
            return DecodedRows.read(fields, count, allowance, (vectors, row) -> values.copy(row, vectors, row));
        } catch (IndexOutOfBoundsException | IllegalArgumentException | BufferUnderflowException e) {
            throw ArrowBody.damaged();
        }
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Points {@code header} at the message's, and leaves the bytes at its body. */
    private static void header(ByteBuffer bytes, byte kind, Table header) {
        int start = bytes.getInt(0) == CONTINUATION ? 2 * Integer.BYTES : Integer.BYTES;
        int length = bytes.getInt(start - Integer.BYTES);
        Message message = Message.getRootAsMessage(bytes.slice(start, length));
        Preconditions.checkArgument(message.headerType() == kind && message.header(header) != null);
        // A second batch would be lost. Only the mark of a stream's end may follow.
        long rest = bytes.limit() - start - length - message.bodyLength();
        Preconditions.checkArgument(rest >= 0 && rest <= 2 * Integer.BYTES);
        bytes.position(start + length);
    }
}
