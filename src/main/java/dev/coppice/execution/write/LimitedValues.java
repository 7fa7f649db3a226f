package dev.coppice.execution.write;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Rounding;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.TypeLimits;
import dev.coppice.type.Values;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds values to their columns' type parameters: STRING(10) refuses longer text, and NUMERIC(5, 2) rounds. */
public final class LimitedValues {

    private LimitedValues() {}

    public static RowStream enforce(RowStream rows, List<Column> columns) {
        int[] limited = IntStream.range(0, columns.size())
                .filter(i -> hasLimits(columns.get(i)))
                .toArray();
        return limited.length == 0
                ? rows
                : rows.map(batch -> {
                    List<Vector> vectors = new ArrayList<>(batch.columns());
                    for (int place : limited) {
                        Column column = columns.get(place);
                        Vector vector = vectors.get(place);
                        vectors.set(
                                place,
                                Vector.of(
                                        column.type(),
                                        IntStream.range(0, batch.size())
                                                .mapToObj(row -> fit(column, vector.get(row)))
                                                .toList()));
                    }
                    return new Batch(batch.size(), vectors);
                });
    }

    public static boolean hasLimits(Column column) {
        return column.limits() != null || column.fields().stream().anyMatch(LimitedValues::hasLimits);
    }

    /** The value as the column stores it. */
    public static @Nullable Object fit(Column column, @Nullable Object value) {
        return value != null && column.type() instanceof ArrayType
                ? Values.parts(value).stream()
                        .map(element -> fitOne(column, element))
                        .toList()
                : fitOne(column, value);
    }

    private static @Nullable Object fitOne(Column column, @Nullable Object value) {
        TypeLimits limits = column.limits();
        if (value instanceof List<?> fields) {
            return IntStream.range(0, fields.size())
                    .mapToObj(i -> fit(column.fields().get(i), fields.get(i)))
                    .toList();
        }
        if (value == null || limits == null) {
            return value;
        }
        String type = FieldTypes.name(column.type());
        if (value instanceof BigDecimal number) {
            BigDecimal rounded = number.setScale(limits.scale(), Rounding.modeOf(column.rounding()));
            if (rounded.precision() > limits.size()) {
                throw CoppiceException.invalidQuery(
                        "Field " + column.name() + ": " + type + "(" + limits.size() + ", " + limits.scale()
                                + ") has precision " + limits.size() + " and scale " + limits.scale()
                                + " but got a value that is not in range: "
                                + number.stripTrailingZeros().toPlainString());
            }
            return rounded.setScale(Math.max(number.scale(), limits.scale()), RoundingMode.UNNECESSARY);
        }
        int length = value instanceof String text
                ? text.codePointCount(0, text.length())
                : value instanceof Bytes bytes ? bytes.length() : 0;
        if (length > limits.size()) {
            throw CoppiceException.invalidQuery("Field " + column.name() + ": " + type + "(" + limits.size()
                    + ") has maximum length " + limits.size() + " but got a value with length " + length);
        }
        return value;
    }
}
