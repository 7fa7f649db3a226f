package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.ArrowRecordBatch;
import com.google.cloud.bigquery.storage.v1.ArrowSchema;
import com.google.cloud.bigquery.storage.v1.AvroRows;
import com.google.cloud.bigquery.storage.v1.AvroSchema;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.StreamStats;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.coppice.execution.read.OpenRead;
import dev.coppice.execution.read.StreamReader.Parcel;
import dev.coppice.execution.read.WireFormat;
import dev.coppice.format.arrow.ArrowEncoder;
import dev.coppice.format.arrow.ArrowFields;
import dev.coppice.format.avro.AvroEncoder;
import dev.coppice.format.avro.AvroSchemas;
import dev.coppice.metadata.Column;
import dev.coppice.vector.RowRange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import net.jpountz.lz4.LZ4Factory;

/** Puts a session's schema and rows into messages, in the session's encoding. */
final class RowMessages {
    private static final int NOT_COMPRESSED = -1;

    private final List<Column> columns;
    private final WireFormat format;

    RowMessages(OpenRead session) {
        this.columns = session.columns();
        this.format = session.format();
    }

    void describe(ReadSession.Builder session) {
        if (format instanceof WireFormat.Avro avro) {
            session.setAvroSchema(avroSchema(avro));
        } else {
            session.setArrowSchema(arrowSchema());
        }
    }

    void describe(ReadRowsResponse.Builder first) {
        if (format instanceof WireFormat.Avro avro) {
            first.setAvroSchema(avroSchema(avro));
        } else {
            first.setArrowSchema(arrowSchema());
        }
    }

    private AvroSchema avroSchema(WireFormat.Avro avro) {
        return AvroSchema.newBuilder()
                .setSchema(
                        AvroSchemas.forReadSession(columns, avro.displayNames()).toString())
                .build();
    }

    private ArrowSchema arrowSchema() {
        return ArrowSchema.newBuilder()
                .setSerializedSchema(
                        ByteString.copyFrom(ArrowFields.schemaOf(columns).serializeAsMessage()))
                .build();
    }

    /** Its messages share its memory, so each must be sent before the next is made. */
    Function<Parcel, ReadRowsResponse.Builder> writer() {
        Function<List<RowRange>, ByteString> encoder =
                format instanceof WireFormat.Avro avro ? avroEncoder(avro) : arrowEncoder((WireFormat.Arrow) format);
        return parcel -> message(parcel, encoder.apply(parcel.rows()));
    }

    private Function<List<RowRange>, ByteString> arrowEncoder(WireFormat.Arrow arrow) {
        ArrowEncoder encoder = new ArrowEncoder(columns, arrow.buffers());
        return rows -> ByteString.copyFrom(encoder.encode(rows).stream()
                .map(UnsafeByteOperations::unsafeWrap)
                .toList());
    }

    private Function<List<RowRange>, ByteString> avroEncoder(WireFormat.Avro avro) {
        AvroEncoder encoder = new AvroEncoder(columns, AvroSchemas.forReadSession(columns, avro.displayNames()));
        return rows -> {
            try (ByteString.Output out = ByteString.newOutput()) {
                for (RowRange range : rows) {
                    encoder.write(range.batch(), range.from(), range.to(), out);
                }
                return out.toByteString();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    @SuppressWarnings("deprecation") // Older clients read the count from beside the rows.
    private ReadRowsResponse.Builder message(Parcel parcel, ByteString plain) {
        int count = RowRange.rowsIn(parcel.rows());
        ReadRowsResponse.Builder message = ReadRowsResponse.newBuilder()
                .setRowCount(count)
                .setStats(StreamStats.newBuilder()
                        .setProgress(StreamStats.Progress.newBuilder()
                                .setAtResponseStart(parcel.before())
                                .setAtResponseEnd(parcel.after())));
        ByteString rows = format.inLz4() ? compress(plain, message) : plain;
        return format instanceof WireFormat.Avro
                ? message.setAvroRows(
                        AvroRows.newBuilder().setSerializedBinaryRows(rows).setRowCount(count))
                : message.setArrowRecordBatch(ArrowRecordBatch.newBuilder()
                        .setSerializedRecordBatch(rows)
                        .setRowCount(count));
    }

    private static ByteString compress(ByteString plain, ReadRowsResponse.Builder message) {
        byte[] packed = LZ4Factory.fastestInstance().fastCompressor().compress(plain.toByteArray());
        boolean pays = packed.length < plain.size();
        message.setUncompressedByteSize(pays ? plain.size() : NOT_COMPRESSED);
        return pays ? UnsafeByteOperations.unsafeWrap(packed) : plain;
    }
}
