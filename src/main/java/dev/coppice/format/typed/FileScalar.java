package dev.coppice.format.typed;

import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A scalar type of a file: which type it becomes, and which others it can. */
public sealed interface FileScalar extends FileType {
    /** What a column of it is detected as. */
    ScalarType counterpart();

    /**
     * From vectors of {@link #held()}. Empty if it cannot be a {@code wanted}.
     *
     * @param column its name for the user
     */
    Optional<Conversion> to(ScalarType wanted, String column);

    /** A BOOL, an INT64, a FLOAT64 or BYTES. */
    record Plain(String name, ScalarType held) implements FileScalar {
        @Override
        public ScalarType counterpart() {
            return held;
        }

        @Override
        public Optional<Conversion> to(ScalarType wanted, String column) {
            if (wanted == held) {
                return Optional.of(Conversion.NONE);
            }
            if (held == ScalarType.INT64 && wanted.isNumber()) {
                return Optional.of(ExactNumbers.from(0, wanted, column));
            }
            return held == ScalarType.BYTES && wanted == ScalarType.STRING
                    ? Optional.of(Conversion.toText(column))
                    : Optional.empty();
        }
    }

    /** @param meaning the type that the file says it spells, or STRING */
    record Text(String name, ScalarType meaning) implements FileScalar {
        @Override
        public Type held() {
            return ScalarType.BYTES;
        }

        @Override
        public ScalarType counterpart() {
            return meaning == ScalarType.JSON ? meaning : ScalarType.STRING;
        }

        @Override
        public Optional<Conversion> to(ScalarType wanted, String column) {
            if (wanted == ScalarType.BYTES || wanted == ScalarType.STRING) {
                return Optional.of(wanted == ScalarType.BYTES ? Conversion.NONE : Conversion.toText(column));
            }
            return wanted == meaning || wanted == ScalarType.JSON
                    ? Optional.of(Conversion.toText(column)
                            .andThen(Conversion.ofEach(column, wanted, text -> wanted.parse((String) text))))
                    : Optional.empty();
        }
    }

    /**
     * A count of units since 1970, or since midnight.
     *
     * @param counterpart its meaning, or INT64 where logical types are ignored
     */
    record Time(String name, ScalarType meaning, TimeUnit unit, ScalarType counterpart) implements FileScalar {
        private static final Set<ScalarType> INSTANTS = Set.of(ScalarType.DATETIME, ScalarType.TIMESTAMP);

        @Override
        public Type held() {
            return ScalarType.INT64;
        }

        @Override
        public Optional<Conversion> to(ScalarType wanted, String column) {
            if (wanted != meaning && !(INSTANTS.contains(wanted) && INSTANTS.contains(meaning))) {
                return counterpart == ScalarType.INT64
                        ? new Plain(name, ScalarType.INT64).to(wanted, column)
                        : Optional.empty();
            }
            Conversion counted =
                    unit == TimeUnit.DAYS || unit == TimeUnit.MICROSECONDS ? Conversion.NONE : this::micros;
            return Optional.of(counted.andThen(Conversion.toTime(column, wanted)));
        }

        /** A count that would overflow stops at the greatest, which is out of any type's range. */
        private Vector micros(Vector vector, int size) {
            long[] counts = ((Vector.Longs) vector).values();
            long[] micros = new long[size];
            Arrays.setAll(
                    micros,
                    row -> unit == TimeUnit.NANOSECONDS
                            ? Math.floorDiv(counts[row], 1000)
                            : unit.toMicros(counts[row]));
            return new Vector.Longs(ScalarType.INT64, micros, vector.nulls());
        }
    }

    /** @param held INT64, or BYTES in two's complement, for its unscaled values */
    record Decimal(String name, int scale, ScalarType held, ScalarType counterpart) implements FileScalar {
        public static FileType of(int precision, int scale, ScalarType held, List<ScalarType> targets) {
            String name = "decimal(" + precision + ", " + scale + ")";
            return precision > ExactNumbers.MAX_DIGITS
                    ? new Unsupported(name)
                    : new Decimal(name, scale, held, ExactNumbers.typeFor(precision, scale, targets));
        }

        @Override
        public Optional<Conversion> to(ScalarType wanted, String column) {
            return (wanted.isNumber() && wanted != ScalarType.INT64) || wanted == ScalarType.STRING
                    ? Optional.of(ExactNumbers.from(scale, wanted, column))
                    : Optional.empty();
        }
    }
}
