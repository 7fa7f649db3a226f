package dev.coppice.format.append;

import com.google.common.base.Utf8;
import com.google.common.math.LongMath;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.read.BadRow;
import dev.coppice.type.Decimals;
import dev.coppice.type.IntervalText;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import org.apache.commons.lang3.ArrayUtils;

/** Sets one field's values from the forms that writers send. It throws a {@code BadRow} for one that does not fit. */
public final class Scalars {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final int MOST_DECIMAL_BYTES = 32;

    private final String path;
    private final ScalarType type;

    public Scalars(String path, ScalarType type) {
        this.path = path;
        this.type = type;
    }

    /** Whether a writer's strings may fill a column of this type. */
    public static boolean takesText(ScalarType type) {
        return type != ScalarType.BOOL && type != ScalarType.INT64 && type != ScalarType.FLOAT64;
    }

    /** A DATE as days since 1970, or a TIME, DATETIME or TIMESTAMP as microseconds. */
    public void setTime(VectorBuilder vector, int row, long count) {
        long day = type == ScalarType.DATE ? count : Math.floorDiv(count, Micros.PER_DAY);
        if (type == ScalarType.TIME ? day != 0 : day < FIRST_DAY || day > LAST_DAY) {
            throw outOfRange(count);
        }
        vector.setLong(row, count);
    }

    /** BYTES or a STRING as they are, and any other type as CAST reads it. */
    public void setBytes(VectorBuilder vector, int row, byte[] data, int from, int length) {
        if (type != ScalarType.BYTES && !Utf8.isWellFormed(data, from, length)) {
            throw bad("The value is not valid UTF-8.");
        }
        if (type == ScalarType.BYTES || type == ScalarType.STRING) {
            vector.setBytes(row, data, from, length);
            return;
        }
        try {
            vector.set(row, type.parse(new String(data, from, length, StandardCharsets.UTF_8)));
        } catch (CoppiceException e) {
            throw bad(e.text());
        }
    }

    public void setDecimal(VectorBuilder vector, int row, BigDecimal number) {
        vector.set(row, Decimals.fit(type, number).orElseThrow(() -> outOfRange(number)));
    }

    /** A decimal from its digits, in little-endian two's complement. */
    public void setUnscaled(VectorBuilder vector, int row, byte[] data, int from, int length, int scale) {
        if (length == 0 || length > MOST_DECIMAL_BYTES) {
            throw bad("A " + type + " cannot be encoded in " + length + " bytes.");
        }
        int significant = length;
        while (significant > Long.BYTES && data[from + significant - 1] == data[from + significant - 2] >> 7) {
            significant--;
        }
        int shift = Decimals.scale(type) - scale;
        if (type == ScalarType.NUMERIC && significant <= Long.BYTES && shift >= 0 && shift <= Decimals.scale(type)) {
            long digits = data[from + significant - 1];
            for (int i = significant - 2; i >= 0; i--) {
                digits = digits << Byte.SIZE | Byte.toUnsignedLong(data[from + i]);
            }
            long unit = LongMath.pow(10, shift);
            vector.setNumeric(row, Math.multiplyHigh(digits, unit), digits * unit);
        } else {
            byte[] digits = Arrays.copyOfRange(data, from, from + significant);
            ArrayUtils.reverse(digits);
            setDecimal(vector, row, new BigDecimal(new BigInteger(digits), scale));
        }
    }

    public void setInterval(VectorBuilder vector, int row, long months, long days, long micros) {
        try {
            vector.set(row, IntervalText.checked(months, days, micros));
        } catch (CoppiceException e) {
            throw bad(e.text());
        }
    }

    public BadRow outOfRange(Object value) {
        return bad("The value " + value + " is out of range for " + type + ".");
    }

    public BadRow bad(String problem) {
        return new BadRow(0, path, problem);
    }
}
