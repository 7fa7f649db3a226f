package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.append.Allowance;
import dev.coppice.format.append.DecodedRows;
import dev.coppice.format.arrow.ArrowDecoder;
import dev.coppice.format.proto.ProtoDecoder;
import dev.coppice.metadata.Schema;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The schema that a connection's writer stated last, in either format, and its decoder for the table last written. */
final class WriterSchema {
    private interface Decoder {
        DecodedRows decode(AppendRowsRequest request, Allowance allowance);
    }

    private AppendRowsRequest.RowsCase format = AppendRowsRequest.RowsCase.ROWS_NOT_SET;

    /** A copy, since a request's parts hold on to all its bytes. */
    private byte[] stated = {};

    private @Nullable Decoder decoder;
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

    DecodedRows decode(AppendRowsRequest request, Schema schema, Allowance allowance) {
        if (!request.getProtoRows().hasRows() && !request.getArrowRows().hasRows()) {
            throw CoppiceException.invalid("Rows must be specified.");
        }
        if (format != request.getRowsCase()) {
            throw CoppiceException.invalid(
                    "A writer_schema in the rows' format must be specified in the first request.");
        }
        if (decoder == null || !table.equals(schema)) {
            decoder = request.hasProtoRows() ? proto(schema) : arrow(schema);
            table = schema;
        }
        return decoder.decode(request, allowance);
    }

    private Decoder proto(Schema schema) {
        ProtoDecoder rows = new ProtoDecoder(stated, schema);
        return (request, allowance) ->
                rows.decode(request.getProtoRows().getRows().getSerializedRowsList(), allowance);
    }

    private Decoder arrow(Schema schema) {
        ArrowDecoder rows = new ArrowDecoder(stated, schema);
        return (request, allowance) -> rows.decode(
                request.getArrowRows().getRows().getSerializedRecordBatch().toByteArray(), allowance);
    }
}
