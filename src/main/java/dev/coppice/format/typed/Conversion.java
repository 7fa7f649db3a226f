package dev.coppice.format.typed;

import com.google.common.base.Utf8;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Vector;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns what was read from a file into a column's values. It refuses any that would not stay as it is. */
public interface Conversion {
    Conversion NONE = (vector, size) -> vector;

    Vector apply(Vector vector, int size);

    /** A value that its column cannot hold. */
    final class Misfit extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final int row;
        private final String column;

        Misfit(int row, String column, @Nullable String text) {
            super(text, null, false, false);
            this.row = row;
            this.column = column;
        }

        /** @param rowsBefore those of the file that came before the batch */
        public String describe(SourceFile file, long rowsBefore) {
            return file.name() + ", row " + (rowsBefore + row + 1) + ", column " + column + ": " + getMessage();
        }
    }

    default Conversion andThen(Conversion next) {
        return (vector, size) -> next.apply(apply(vector, size), size);
    }

    /** @param change is given each value but NULL, and may throw a {@link CoppiceException} */
    static Conversion ofEach(String column, ScalarType type, UnaryOperator<Object> change) {
        return (vector, size) -> {
            @Nullable Object[] values = new Object[size];
            for (int row = 0; row < size; row++) {
                Object value = vector.get(row);
                try {
                    values[row] = value == null ? null : change.apply(value);
                } catch (CoppiceException e) {
                    throw new Misfit(row, column, e.text());
                }
            }
            return Vector.of(type, Arrays.asList(values));
        };
    }

    /** From a count of days for a DATE, and of microseconds for the other types. */
    static Conversion toTime(String column, ScalarType type) {
        long perDay = type == ScalarType.DATE ? 1 : TimeUnit.DAYS.toMicros(1);
        long first = LocalDate.of(1, 1, 1).toEpochDay();
        long last = LocalDate.of(9999, 12, 31).toEpochDay();
        String range = type == ScalarType.TIME ? "the day" : "the years 1 to 9999";
        String text = "The value is outside " + range + " that a " + type + " can hold.";
        return (vector, size) -> {
            Vector.Longs counts = (Vector.Longs) vector;
            check(size, column, text, row -> {
                long day = counts.isNull(row) ? 0 : Math.floorDiv(counts.values()[row], perDay);
                return type == ScalarType.TIME ? day == 0 : day >= first && day <= last;
            });
            return new Vector.Longs(type, counts.values(), counts.nulls());
        };
    }

    /** A negative value stands for one that is too large. */
    static Conversion unsigned(String column) {
        return (vector, size) -> {
            long[] values = ((Vector.Longs) vector).values();
            String text = "A UINT_64 is too large for INT64. Load it as NUMERIC.";
            check(size, column, text, row -> vector.isNull(row) || values[row] >= 0);
            return vector;
        };
    }

    /** From bytes. */
    static Conversion toText(String column) {
        return (vector, size) -> {
            Vector.Binaries bytes = (Vector.Binaries) vector;
            check(
                    size,
                    column,
                    "The value is not valid UTF-8.",
                    row -> Utf8.isWellFormed(bytes.data(), bytes.offsets()[row], bytes.length(row)));
            return new Vector.Binaries(ScalarType.STRING, bytes.data(), bytes.offsets(), bytes.nulls());
        };
    }

    static Conversion ofFields(List<Conversion> fields) {
        return (vector, size) -> {
            Vector.Structs structs = (Vector.Structs) vector;
            return new Vector.Structs(
                    IntStream.range(0, fields.size())
                            .mapToObj(i -> fields.get(i).apply(structs.fields().get(i), size))
                            .toList(),
                    structs.nulls());
        };
    }

    /** @param advice what to do about a NULL element, after a space, or empty */
    static Conversion ofElements(String column, Conversion element, String advice) {
        return within((elements, count) -> {
            check(count, column, "An array cannot have a null element." + advice, row -> !elements.isNull(row));
            return element.apply(elements, count);
        });
    }

    /** Refuses NULL in a REQUIRED column, and in a REQUIRED field of a struct that is not NULL itself. */
    static Conversion required(Column column) {
        return required(column, column.name(), new BitSet());
    }

    private static Conversion required(Column column, String path, BitSet absent) {
        return (vector, size) -> {
            if (vector instanceof Vector.Lists) {
                return within(required(column.withRequired(false), path, absent))
                        .apply(vector, size);
            }
            if (column.required()) {
                String text = "Required field " + column.name() + " cannot be null.";
                check(size, path, text, row -> !vector.isNull(row) || absent.get(row));
            }
            for (int i = 0;
                    vector instanceof Vector.Structs structs
                            && i < column.fields().size();
                    i++) {
                Column field = column.fields().get(i);
                required(field, path + "." + field.name(), structs.nulls())
                        .apply(structs.fields().get(i), size);
            }
            return vector;
        };
    }

    /** For the elements of arrays. A misfit is reported in its array's row. */
    private static Conversion within(Conversion elements) {
        return (vector, size) -> {
            Vector.Lists lists = (Vector.Lists) vector;
            try {
                return new Vector.Lists(
                        lists.offsets(), elements.apply(lists.elements(), lists.elementCount()), lists.nulls());
            } catch (Misfit e) {
                long started = Arrays.stream(lists.offsets())
                        .filter(offset -> offset <= e.row)
                        .count();
                throw new Misfit((int) started - 1, e.column, e.getMessage());
            }
        };
    }

    private static void check(int size, String column, String text, IntPredicate fits) {
        for (int row = 0; row < size; row++) {
            if (!fits.test(row)) {
                throw new Misfit(row, column, text);
            }
        }
    }
}
