package dev.coppice.type;

import com.google.common.primitives.Longs;
import dev.coppice.common.CoppiceException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Values to and from text, by the rules of CAST. */
public final class ValueText {
    private ValueText() {}

    public static String format(Type type, @Nullable Object value) {
        return format(type, value, ZoneOffset.UTC);
    }

    /** As CAST AS STRING writes it, but BYTES are base64, and NULL, arrays and structs are written as in SQL. */
    public static String format(Type type, @Nullable Object value, ZoneId zone) {
        if (value == null || !(type instanceof ScalarType scalar)) {
            return SqlLiterals.of(type, value);
        }
        return switch (scalar) {
            case BOOL, INT64, STRING, JSON -> value.toString();
            case NUMERIC, BIGNUMERIC -> Decimals.format((BigDecimal) value);
            case FLOAT64 -> FloatText.format((Double) value);
            case BYTES -> ((Bytes) value).base64();
            case DATE -> ((LocalDate) value).toString();
            case TIME -> TimeText.format((LocalTime) value);
            case DATETIME -> TimeText.format((LocalDateTime) value);
            case TIMESTAMP -> TimeText.format((Instant) value, zone);
            case INTERVAL -> IntervalText.format((Interval) value);
        };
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

    public static Object parse(ScalarType type, String text) {
        return parse(type, text, ZoneOffset.UTC);
    }

    /** As CAST reads a STRING, with its errors. The zone is for a timestamp that names none. */
    public static Object parse(ScalarType type, String text, ZoneId zone) {
        return switch (type) {
            case BOOL -> parseBool(text);
            case INT64 -> parseInt64(text);
            case NUMERIC, BIGNUMERIC -> Decimals.parse(type, text);
            case FLOAT64 -> FloatText.parse(text);
            case STRING -> text;
            case BYTES -> Bytes.utf8(text);
            case DATE -> TimeText.parseDate(text);
            case TIME -> TimeText.parseTime(text);
            case DATETIME -> TimeText.parseDateTime(text);
            case TIMESTAMP -> TimeText.parseTimestamp(text, zone);
            case INTERVAL -> IntervalText.parse(text);
            case JSON -> JsonText.canonical(text);
        };
    }

    private static boolean parseBool(String text) {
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
            if (digits.chars().allMatch(c -> c < 128)) {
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
