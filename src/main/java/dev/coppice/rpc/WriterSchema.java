package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.append.Allowance;
import dev.coppice.format.append.DecodedRows;
import dev.coppice.format.arrow.ArrowDecoder;
import dev.coppice.format.proto.ProtoDecoder;
import dev.coppice.metadata.Schema;
import java.util.Arrays;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The schema that a connection's writer stated last, in either format, and its decoder for the table last written. */
final class WriterSchema {
    private AppendRowsRequest.RowsCase format = AppendRowsRequest.RowsCase.ROWS_NOT_SET;

    /** A copy, since a request's parts hold on to all its bytes. */
    private byte[] stated = {};

    private @Nullable BiFunction<byte[], Allowance, DecodedRows> decoder;
    private Schema table = Schema.EMPTY;

    void update(AppendRowsRequest request) {
        if (request.getProtoRows().hasWriterSchema()) {
            update(
                    request,
                    request.getProtoRows()
                            .getWriterSchema()
                            .getProtoDescriptor()
                            .toByteArray());
        } else if (request.getArrowRows().hasWriterSchema()) {
            update(
                    request,
                    request.getArrowRows()
                            .getWriterSchema()
                            .getSerializedSchema()
                            .toByteArray());
        }
    }

    private void update(AppendRowsRequest request, byte[] schema) {
        if (format != request.getRowsCase() || !Arrays.equals(stated, schema)) {
            format = request.getRowsCase();
            stated = schema;
            decoder = null;
        }
    }

    DecodedRows decode(AppendMessage message, Schema schema, Allowance allowance) {
        AppendRowsRequest request = message.request();
        if (message.rows().isEmpty()) {
            throw CoppiceException.invalid("Rows must be specified.");
        }
        if (format != request.getRowsCase()) {
            throw CoppiceException.invalid(
                    "A writer_schema in the rows' format must be specified in the first request.");
        }
        if (decoder == null || !table.equals(schema)) {
            decoder = request.hasProtoRows()
                    ? new ProtoDecoder(stated, schema)::decode
                    : new ArrowDecoder(stated, schema)::decode;
            table = schema;
        }
        return decoder.apply(message.rows().toByteArray(), allowance);
    }
}
