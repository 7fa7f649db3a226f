package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest.ProtoData;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;

/**
 * An append whose rows are still encoded. Google's class would make an object of each, many times a short row's size.
 *
 * @param request all but its {@code ProtoRows}
 * @param rows those, or Arrow's record batch
 * @param size of the whole message
 */
record AppendMessage(AppendRowsRequest request, ByteString rows, int size) {
    static AppendMessage parse(byte[] message) throws IOException {
        ByteString bytes = UnsafeByteOperations.unsafeWrap(message);
        UnknownFieldSet outer = UnknownFieldSet.parseFrom(sharing(bytes));
        if (!outer.hasField(AppendRowsRequest.PROTO_ROWS_FIELD_NUMBER)
                || outer.hasField(AppendRowsRequest.ARROW_ROWS_FIELD_NUMBER)) {
            AppendRowsRequest request = AppendRowsRequest.parseFrom(sharing(bytes));
            return new AppendMessage(
                    request, request.getArrowRows().getRows().getSerializedRecordBatch(), message.length);
        }
        UnknownFieldSet inner =
                UnknownFieldSet.parseFrom(sharing(only(outer, AppendRowsRequest.PROTO_ROWS_FIELD_NUMBER)));
        AppendRowsRequest request = AppendRowsRequest.newBuilder()
                .mergeFrom(without(outer, AppendRowsRequest.PROTO_ROWS_FIELD_NUMBER))
                .setProtoRows(ProtoData.parseFrom(without(inner, ProtoData.ROWS_FIELD_NUMBER)))
                .build();
        return new AppendMessage(request, only(inner, ProtoData.ROWS_FIELD_NUMBER), message.length);
    }

    /** What it reads is not copied. */
    private static CodedInputStream sharing(ByteString bytes) {
        CodedInputStream input = bytes.newCodedInput();
        input.enableAliasing(true);
        return input;
    }

    private static ByteString only(UnknownFieldSet fields, int number) {
        return ByteString.copyFrom(fields.getField(number).getLengthDelimitedList());
    }

    private static ByteString without(UnknownFieldSet fields, int number) {
        return fields.toBuilder().clearField(number).build().toByteString();
    }
}
