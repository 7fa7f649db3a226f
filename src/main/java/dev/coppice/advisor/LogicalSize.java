package dev.coppice.advisor;

import com.google.common.base.Utf8;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** BigQuery's size of one value. Footers have it only for whole blocks, and the advisor regroups the rows. */
final class LogicalSize {

    private LogicalSize() {}

    /** The size of the scalars that a path of field indexes leads to, through arrays too. */
    static long of(Type type, @Nullable Object value, List<Integer> path) {
        if (value == null) {
            return 0;
        }
        if (type instanceof ArrayType array) {
            return Values.parts(value).stream()
                    .mapToLong(element -> of(array.element(), element, path))
                    .sum();
        }
        if (type instanceof StructType struct) {
            return path.isEmpty()
                    ? 0
                    : of(
                            struct.typeAt(path.get(0)),
                            Values.parts(value).get(path.get(0)),
                            path.subList(1, path.size()));
        }
        return switch ((ScalarType) type) {
            case BOOL -> 1;
            case INT64, FLOAT64, DATE, TIME, DATETIME, TIMESTAMP -> 8;
            case NUMERIC, INTERVAL -> 16;
            case BIGNUMERIC -> 32;
            case STRING -> 2 + Utf8.encodedLength((String) value);
            case JSON -> Utf8.encodedLength((String) value);
            case BYTES -> 2 + ((Bytes) value).length();
        };
    }
}
