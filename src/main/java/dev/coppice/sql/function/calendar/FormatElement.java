package dev.coppice.sql.function.calendar;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.coppice.type.ScalarType;
import java.time.ZonedDateTime;

/**
 * One piece of a date or time format, in either of the two notations.
 *
 * @param width the fewest digits of a number; the letters of a name or the digits of a fraction, with 0 for all
 * @param sample the text of a literal; what pads a number; a specimen of a name's letter case, or of an offset
 * @param source the piece as the user wrote it
 */
record FormatElement(TimeField field, int width, String sample, String source) {

    static FormatElement literal(String text) {
        return new FormatElement(TimeField.LITERAL, 0, text, text);
    }

    static FormatElement number(TimeField field, String source) {
        return new FormatElement(field, field.digits, "0", source);
    }

    String print(ZonedDateTime time) {
        return switch (field) {
            case LITERAL -> sample;
            case MONTH_NAME -> name(time.getMonth().name());
            case WEEKDAY_NAME -> name(time.getDayOfWeek().name());
            case MERIDIEM -> name((time.getHour() < 12 ? "A" : "P") + (sample.contains(".") ? ".M." : "M"));
            case FRACTION -> fraction(time);
            case POINT_AND_FRACTION -> fraction(time).isEmpty() ? "" : "." + fraction(time);
            case OFFSET ->
                sign(time) + two(TimeField.OFFSET_HOURS, time) + sample + two(TimeField.OFFSET_MINUTES, time);
            case OFFSET_HOURS -> sign(time) + two(field, time);
            case ZONE -> "UTC" + zoneSuffix(time);
            case YEAR_OF_CENTURY, ISO_YEAR_OF_CENTURY, NEAREST_YEAR -> padded(field.of(time) % 100);
            case YEAR_ENDING ->
                padded(field.of(time)).substring(padded(field.of(time)).length() - width);
            default -> padded(field.of(time));
        };
    }

    private String padded(long number) {
        return Strings.padStart(Long.toString(number), width, sample.charAt(0));
    }

    private String name(String upper) {
        String name = width == 0 ? upper : upper.substring(0, width);
        String letters = sample.replace(".", "");
        if (Ascii.isLowerCase(letters.charAt(0))) {
            return Ascii.toLowerCase(name);
        }
        return Ascii.isLowerCase(letters.charAt(1)) && field != TimeField.MERIDIEM
                ? name.charAt(0) + Ascii.toLowerCase(name.substring(1))
                : name;
    }

    private String fraction(ZonedDateTime time) {
        String nanos = Strings.padStart(Integer.toString(time.getNano()), 9, '0');
        return width == 0
                ? CharMatcher.is('0').trimTrailingFrom(nanos)
                : Strings.padEnd(nanos, width, '0').substring(0, width);
    }

    private static String zoneSuffix(ZonedDateTime time) {
        if (TimeField.OFFSET_MINUTES.of(time) != 0) {
            return sign(time) + two(TimeField.OFFSET_HOURS, time) + two(TimeField.OFFSET_MINUTES, time);
        }
        long hours = TimeField.OFFSET_HOURS.of(time);
        return hours == 0 ? "" : sign(time) + hours;
    }

    private static String sign(ZonedDateTime time) {
        return time.getOffset().getTotalSeconds() < 0 ? "-" : "+";
    }

    private static String two(TimeField field, ZonedDateTime time) {
        return Strings.padStart(Long.toString(field.of(time)), 2, '0');
    }

    /** Whether values of a type have this element's field. */
    boolean appliesTo(ScalarType type) {
        return field == TimeField.LITERAL
                || type == ScalarType.TIMESTAMP
                || (type == ScalarType.DATETIME && !field.isOfZone())
                || (type == ScalarType.DATE && field.isOfDate())
                || (type == ScalarType.TIME && field.isOfTime());
    }
}
