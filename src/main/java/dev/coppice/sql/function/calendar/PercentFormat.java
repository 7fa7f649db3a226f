package dev.coppice.sql.function.calendar;

import static dev.coppice.sql.function.calendar.FormatElement.literal;
import static dev.coppice.sql.function.calendar.FormatElement.number;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.common.CoppiceException;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The notation of FORMAT_DATE, PARSE_DATE and their kin, such as {@code %Y-%m-%d}. */
final class PercentFormat {
    private static final Pattern PIECE =
            Pattern.compile("%(?:E(\\*|\\d{1,3})S|E4Y|Ez|([-_0^]?)[EO]?(.))|.", Pattern.DOTALL);
    private static final Map<String, String> SHORTHANDS = Map.of(
            "c", "%a %b %e %T %Y",
            "D", "%m/%d/%y",
            "x", "%m/%d/%y",
            "F", "%Y-%m-%d",
            "R", "%H:%M",
            "r", "%I:%M:%S %p",
            "T", "%H:%M:%S",
            "X", "%H:%M:%S");
    private static final Cache<Source, List<FormatElement>> PRINTED =
            Caffeine.newBuilder().maximumSize(256).build();
    private static final Cache<Source, List<FormatElement>> PARSED =
            Caffeine.newBuilder().maximumSize(256).build();

    private record Source(String format, ScalarType type) {}

    private PercentFormat() {}

    /** An element that the type lacks is printed as it was written. */
    static List<FormatElement> toPrint(String format, ScalarType type) {
        return PRINTED.get(new Source(format, type), unused -> read(format, type, FormatElement::literal));
    }

    static List<FormatElement> toParse(String format, ScalarType type) {
        return PARSED.get(
                new Source(format, type),
                unused -> read(format, type, source -> {
                    throw CoppiceException.invalidQuery(
                            "Invalid format: " + source + " is not allowed for the " + type + " type.");
                }));
    }

    private static List<FormatElement> read(String format, ScalarType type, Function<String, FormatElement> foreign) {
        return PIECE.matcher(format)
                .results()
                .flatMap(piece -> {
                    List<FormatElement> parts = parts(piece);
                    return parts.stream().allMatch(part -> part.appliesTo(type))
                            ? parts.stream()
                            : Stream.of(foreign.apply(piece.group()));
                })
                .toList();
    }

    private static List<FormatElement> parts(MatchResult piece) {
        String source = piece.group();
        String letter = piece.group(3);
        if (piece.group(1) != null) {
            return seconds(piece.group(1), source);
        }
        if (letter != null) {
            return SHORTHANDS.containsKey(letter)
                    ? read(SHORTHANDS.get(letter), ScalarType.TIMESTAMP, FormatElement::literal)
                    : List.of(flagged(element(letter.charAt(0), source), piece.group(2)));
        }
        return List.of(
                switch (source) {
                    case "%E4Y" -> number(TimeField.YEAR, source);
                    case "%Ez" -> new FormatElement(TimeField.OFFSET, 0, ":", source);

                    default -> literal(source);
                });
    }

    private static List<FormatElement> seconds(String digits, String source) {
        FormatElement whole = number(TimeField.SECOND, source);
        int width = digits.equals("*") ? 0 : Integer.parseInt(digits);
        return width == 0 && !digits.equals("*")
                ? List.of(whole)
                : List.of(whole, new FormatElement(TimeField.POINT_AND_FRACTION, width, "", source));
    }

    private static FormatElement element(char letter, String source) {
        return switch (letter) {
            case 'A', 'a' -> new FormatElement(TimeField.WEEKDAY_NAME, letter == 'A' ? 0 : 3, "Day", source);
            case 'B', 'b', 'h' -> new FormatElement(TimeField.MONTH_NAME, letter == 'B' ? 0 : 3, "Month", source);
            case 'C' -> number(TimeField.CENTURY, source);
            case 'd' -> number(TimeField.DAY, source);
            case 'e' -> new FormatElement(TimeField.DAY, 2, " ", source);
            case 'G' -> new FormatElement(TimeField.ISO_YEAR, 1, "0", source);
            case 'g' -> number(TimeField.ISO_YEAR_OF_CENTURY, source);
            case 'H' -> number(TimeField.HOUR, source);
            case 'I' -> number(TimeField.CLOCK_HOUR, source);
            case 'J' -> number(TimeField.DAY_OF_ISO_YEAR, source);
            case 'j' -> number(TimeField.DAY_OF_YEAR, source);
            case 'k' -> new FormatElement(TimeField.HOUR, 2, " ", source);
            case 'l' -> new FormatElement(TimeField.CLOCK_HOUR, 2, " ", source);
            case 'M' -> number(TimeField.MINUTE, source);
            case 'm' -> number(TimeField.MONTH, source);
            case 'P', 'p' -> new FormatElement(TimeField.MERIDIEM, 0, letter == 'P' ? "am" : "AM", source);
            case 'Q' -> number(TimeField.QUARTER, source);
            case 'S' -> number(TimeField.SECOND, source);
            case 's' -> number(TimeField.EPOCH_SECOND, source);
            case 'U' -> number(TimeField.SUNDAY_WEEK, source);
            case 'u' -> number(TimeField.WEEKDAY, source);
            case 'V' -> number(TimeField.ISO_WEEK, source);
            case 'W' -> number(TimeField.MONDAY_WEEK, source);
            case 'w' -> number(TimeField.WEEKDAY_FROM_SUNDAY_AS_0, source);
            case 'Y' -> new FormatElement(TimeField.YEAR, 1, "0", source);
            case 'y' -> number(TimeField.YEAR_OF_CENTURY, source);
            case 'Z' -> new FormatElement(TimeField.ZONE, 0, "", source);
            case 'z' -> new FormatElement(TimeField.OFFSET, 0, "", source);
            case 'n' -> literal("\n");
            case 't' -> literal("\t");
            case '%' -> literal("%");
            default -> literal(source);
        };
    }

    /** The C library's flags: no padding, spaces, zeros, upper case. */
    private static FormatElement flagged(FormatElement element, String flag) {
        TimeField field = element.field();
        if (field == TimeField.MONTH_NAME || field == TimeField.WEEKDAY_NAME) {
            return flag.equals("^") ? new FormatElement(field, element.width(), "UPPER", element.source()) : element;
        }
        return field.digits == 0 || flag.isEmpty() || flag.equals("^")
                ? element
                : new FormatElement(
                        field, flag.equals("-") ? 1 : element.width(), flag.equals("_") ? " " : "0", element.source());
    }
}
