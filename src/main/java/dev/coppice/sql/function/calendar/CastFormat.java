package dev.coppice.sql.function.calendar;

import static dev.coppice.sql.function.calendar.FormatElement.literal;
import static dev.coppice.sql.function.calendar.FormatElement.number;

import com.google.common.base.Ascii;
import dev.coppice.common.CoppiceException;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The notation of {@code CAST ... FORMAT} for dates and times, such as {@code YYYY-MM-DD}. */
final class CastFormat {
    private static final Pattern PIECE = Pattern.compile(
            "Y{1,4}|RRRR|RR|MONTH|MON|MM|MI|DAY|DY|D{1,3}|HH(?:12|24)?|SSSSS|SS|FF[1-9]|[AP]M|[AP]\\.M\\.|TZ[HM]"
                    + "|[-./,';: ]|\"((?:[^\"\\\\]|\\\\[\"\\\\])*+)\"",
            Pattern.CASE_INSENSITIVE);

    private CastFormat() {}

    static List<FormatElement> elements(String format, ScalarType type) {
        List<FormatElement> elements = new ArrayList<>();
        Matcher piece = PIECE.matcher(format);
        for (int at = 0; at < format.length(); at = piece.end()) {
            if (!piece.region(at, format.length()).lookingAt()) {
                throw CoppiceException.invalidQuery("Cannot find matched format element at " + at);
            }
            FormatElement element = piece.group(1) == null
                    ? element(piece.group())
                    : literal(piece.group(1).replaceAll("\\\\(.)", "$1"));
            if (!element.appliesTo(type)) {
                throw CoppiceException.invalidQuery(type + " does not support '" + element.source() + "'");
            }
            elements.add(element);
        }
        return elements;
    }

    /** The same, for a format that has to say each thing once and without doubt. */
    static List<FormatElement> elementsToParse(String format, ScalarType type) {
        List<FormatElement> elements = elements(format, type);
        Set<TimeField> seen = EnumSet.noneOf(TimeField.class);
        for (FormatElement element : elements) {
            TimeField field = element.field();
            if (field.isOfDate() && field.compareTo(TimeField.DAY) > 0) {
                throw CoppiceException.invalidQuery(
                        "Format element '" + element.source() + "' is not supported for parsing");
            }
            if (field != TimeField.LITERAL && !seen.add(field)) {
                throw CoppiceException.invalidQuery("Format element '" + element.source()
                        + "' repeats a part that is already in the format string");
            }
        }
        if (seen.contains(TimeField.CLOCK_HOUR) != seen.contains(TimeField.MERIDIEM)) {
            throw CoppiceException.invalidQuery("The format elements HH or HH12, and AM or PM, must be used together");
        }
        return elements;
    }

    private static FormatElement element(String source) {
        String upper = Ascii.toUpperCase(source);
        return switch (upper) {
            case "YYYY", "RRRR" -> number(TimeField.YEAR, source);
            case "YYY", "YY", "Y" -> new FormatElement(TimeField.YEAR_ENDING, source.length(), "0", source);
            case "RR" -> number(TimeField.NEAREST_YEAR, source);
            case "MM" -> number(TimeField.MONTH, source);
            case "MON", "MONTH" -> new FormatElement(TimeField.MONTH_NAME, upper.equals("MON") ? 3 : 0, source, source);
            case "DY", "DAY" -> new FormatElement(TimeField.WEEKDAY_NAME, upper.equals("DY") ? 3 : 0, source, source);
            case "D" -> number(TimeField.WEEKDAY_FROM_SUNDAY_AS_1, source);
            case "DD" -> number(TimeField.DAY, source);
            case "DDD" -> number(TimeField.DAY_OF_YEAR, source);
            case "HH", "HH12" -> number(TimeField.CLOCK_HOUR, source);
            case "HH24" -> number(TimeField.HOUR, source);
            case "MI" -> number(TimeField.MINUTE, source);
            case "SS" -> number(TimeField.SECOND, source);
            case "SSSSS" -> number(TimeField.SECOND_OF_DAY, source);
            case "AM", "PM", "A.M.", "P.M." -> new FormatElement(TimeField.MERIDIEM, 0, source, source);
            case "TZH" -> number(TimeField.OFFSET_HOURS, source);
            case "TZM" -> number(TimeField.OFFSET_MINUTES, source);
            default ->
                upper.startsWith("FF")
                        ? new FormatElement(TimeField.FRACTION, upper.charAt(2) - '0', "", source)
                        : literal(source);
        };
    }
}
