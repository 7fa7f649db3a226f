package dev.coppice.type;

import com.google.common.primitives.Longs;
import dev.coppice.common.CoppiceException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** These methods write a value of any type as text, and read the types that need no class of their own for it. */
public final class ValueText {
    private ValueText() {}

    /** As CAST AS STRING writes it, but BYTES are base64, and NULL, arrays and structs are written as in SQL. */
    public static String format(Type type, @Nullable Object value) {
        return value != null && type instanceof ScalarType scalar
                ? scalar.format(value, ZoneOffset.UTC)
                : SqlLiterals.of(type, value);
    }

    /** As results and exported files show it, which differs from CAST in times and floats. */
    public static String display(Type type, Object value) {
        if (value instanceof Double number) {
            return FloatText.display(number);
        }
        if (value instanceof LocalTime time) {
            return TimeText.display(time);
        }
        if (value instanceof LocalDateTime dateTime) {
            return dateTime.toLocalDate() + "T" + TimeText.display(dateTime.toLocalTime());
        }
        if (value instanceof Instant instant) {
            LocalDateTime utc = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            return utc.toLocalDate() + " " + TimeText.display(utc.toLocalTime()) + " UTC";
        }
        return format(type, value);
    }

    static boolean parseBool(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw CoppiceException.invalidQuery("Bad bool value: " + text);
        }
        return text.length() == "true".length();
    }

    public static long parseInt64(String text) {
        Long plain = Longs.tryParse(text);
        if (plain != null) {
            return plain;
        }
        Cursor cursor = new Cursor(text.trim());
        String sign = cursor.takeSign() < 0 ? "-" : "+";
        int radix = cursor.takeIgnoringCase("0x") ? 16 : 10;
        String digits = cursor.rest();
        try {
            if (digits.chars().allMatch(c -> c < 128 && Character.digit(c, radix) >= 0)) {
                return Long.parseLong(sign + digits, radix);
            }
        } catch (NumberFormatException e) {
            throw badInt64(text);
        }
        throw badInt64(text);
    }

    private static CoppiceException badInt64(String text) {
        return CoppiceException.invalidQuery("Bad int64 value: " + text);
    }
}
