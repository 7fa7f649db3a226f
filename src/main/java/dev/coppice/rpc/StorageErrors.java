package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.RowError;
import com.google.cloud.bigquery.storage.v1.StorageError;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.common.base.Strings;
import com.google.protobuf.Any;
import com.google.rpc.Code;
import com.google.rpc.Status;
import dev.coppice.catalog.stream.StreamException;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.append.BadRows;
import dev.coppice.format.append.WriterFields;
import dev.coppice.format.read.BadRow;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Gives the Write API's failures the details from which Google's clients choose an exception. */
final class StorageErrors {
    /** With those of the other bad rows, it must fit in the 4 MB that some clients take. */
    private static final int MAX_ROW_MESSAGE = 250;

    private StorageErrors() {}

    static StorageError of(StreamException refusal) {
        return error(codeOf(refusal), refusal.stream().toString(), refusal.getMessage());
    }

    private static StorageError error(StorageErrorCode code, String entity, String message) {
        return StorageError.newBuilder()
                .setCode(code)
                .setEntity(entity)
                .setErrorMessage(message)
                .build();
    }

    static Status status(Throwable thrown, String stream) {
        io.grpc.Status plain = Statuses.of(thrown).getStatus();
        String message = Strings.nullToEmpty(plain.getDescription());
        Status.Builder status =
                Status.newBuilder().setCode(plain.getCode().value()).setMessage(message);
        if (thrown instanceof StreamException refusal) {
            status.addDetails(Any.pack(error(codeOf(refusal), stream, message)));
            if (refusal.kind() == StreamException.Kind.OFFSET_OUT_OF_RANGE) {
                status.setCode(Code.OUT_OF_RANGE_VALUE);
            }
        } else if (thrown instanceof WriterFields.Extra) {
            status.addDetails(Any.pack(error(StorageErrorCode.SCHEMA_MISMATCH_EXTRA_FIELDS, stream, message)));
        } else if (thrown instanceof CoppiceException failure && failure.missing() != null) {
            status.addDetails(Any.pack(error(StorageErrorCode.TABLE_NOT_FOUND, stream, message)));
        }
        return status.build();
    }

    private static StorageErrorCode codeOf(StreamException refusal) {
        return StorageErrorCode.valueOf(refusal.kind().name());
    }

    static List<RowError> ofRows(BadRows.Found found) {
        return found.faults().entrySet().stream()
                .map(fault -> RowError.newBuilder()
                        .setIndex(fault.getKey())
                        .setCode(RowError.RowErrorCode.FIELDS_ERROR)
                        .setMessage(StringUtils.abbreviate(word(fault.getValue()), MAX_ROW_MESSAGE))
                        .build())
                .toList();
    }

    private static String word(BadRow fault) {
        return (fault.column().isEmpty() ? "" : "Field " + fault.column() + ": ") + fault.problem();
    }
}
