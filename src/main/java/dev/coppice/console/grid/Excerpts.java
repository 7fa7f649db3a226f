package dev.coppice.console.grid;

import dev.coppice.common.ByteSizes;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.engine.ValueSizes;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads rows for a page of the console, and keeps no more of their values than it can show. */
public final class Excerpts {
    private static final long MOST_BYTES = 32 << 20;

    private Excerpts() {}

    public static List<List<@Nullable Object>> forGrid(RowStream rows, Schema schema) {
        return cut(rows, schema, Cell.MAX_LENGTH);
    }

    /** Each text stays longer than so many characters if it was, so that it is still shown as shortened. */
    public static List<List<@Nullable Object>> cut(RowStream rows, Schema schema, int characters) {
        StructType type = Column.rowType(schema.columns());
        return read(rows, row -> fields(type, row, 2 * characters + 2));
    }

    public static List<List<@Nullable Object>> whole(RowStream rows) {
        return read(rows, UnaryOperator.identity());
    }

    private static List<List<@Nullable Object>> read(RowStream rows, UnaryOperator<List<@Nullable Object>> change) {
        List<List<@Nullable Object>> kept = new ArrayList<>();
        long bytes = 0;
        try (rows) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                for (List<@Nullable Object> row : batch.rows()) {
                    List<@Nullable Object> shown = change.apply(row);
                    bytes += sizeOf(shown);
                    checkSize(bytes);
                    kept.add(shown);
                }
            }
        }
        return kept;
    }

    private static long sizeOf(@Nullable Object value) {
        if (value instanceof List<?> parts) {
            return parts.stream()
                    .filter(Objects::nonNull)
                    .mapToLong(Excerpts::sizeOf)
                    .sum();
        }
        return ValueSizes.bytes(value);
    }

    private static void checkSize(long bytes) {
        if (bytes > MOST_BYTES) {
            throw new CoppiceException(
                    Reason.RESOURCES_EXCEEDED,
                    "These rows take more than " + ByteSizes.format(MOST_BYTES)
                            + ", which is too much to show. Select fewer rows or columns, or download them.");
        }
    }

    private static List<@Nullable Object> fields(StructType type, List<@Nullable Object> fields, int length) {
        @Nullable Object[] kept = new Object[fields.size()];
        for (int i = 0; i < kept.length; i++) {
            kept[i] = cutValue(type.typeAt(i), fields.get(i), length);
        }
        return Values.list(kept);
    }

    private static @Nullable Object cutValue(Type type, @Nullable Object value, int length) {
        if (value instanceof String text) {
            return text.substring(0, Math.min(length, text.length()));
        } else if (value instanceof Bytes bytes) {
            return new Bytes(Arrays.copyOf(bytes.array(), Math.min(length, bytes.length())));
        } else if (value != null && type instanceof StructType struct) {
            return fields(struct, Values.parts(value), length);
        }
        return value != null && type instanceof ArrayType array ? elements(array, Values.parts(value), length) : value;
    }

    /** It keeps its length, but the elements that are not shown are NULL. */
    private static List<@Nullable Object> elements(ArrayType type, List<@Nullable Object> elements, int length) {
        @Nullable Object[] kept = new Object[Math.min(elements.size(), Grid.MAX_ELEMENTS)];
        for (int i = 0; i < kept.length; i++) {
            kept[i] = cutValue(type.element(), elements.get(i), length);
        }
        return Values.view(elements.size(), i -> i < kept.length ? kept[i] : null);
    }
}
