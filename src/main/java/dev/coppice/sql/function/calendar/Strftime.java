package dev.coppice.sql.function.calendar;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spells a format of either notation for DuckDB's {@code strftime}, where that prints the same after the year 1000. */
final class Strftime {
    private Strftime() {}

    static Optional<String> of(List<FormatElement> format) {
        StringBuilder out = new StringBuilder();
        for (FormatElement element : format) {
            String specifier = specifier(element);
            if (specifier == null) {
                return Optional.empty();
            }
            out.append(specifier);
        }
        return out.isEmpty() ? Optional.empty() : Optional.of(out.toString());
    }

    private static @Nullable String specifier(FormatElement element) {
        int width = element.width();
        return switch (element.field()) {
            case LITERAL ->
                element.sample().contains("\0") ? null : element.sample().replace("%", "%%");
            case YEAR -> "%Y";
            case ISO_YEAR -> "%G";
            case YEAR_OF_CENTURY, YEAR_ENDING, NEAREST_YEAR -> padded(element, 2, 'y');
            case MONTH -> number(element, 'm');
            case DAY -> number(element, 'd');
            case DAY_OF_YEAR -> number(element, 'j');
            case HOUR -> number(element, 'H');
            case CLOCK_HOUR -> number(element, 'I');
            case MINUTE -> number(element, 'M');
            case SECOND -> number(element, 'S');
            case SUNDAY_WEEK -> padded(element, 2, 'U');
            case MONDAY_WEEK -> padded(element, 2, 'W');
            case ISO_WEEK -> padded(element, 2, 'V');
            case WEEKDAY -> "%u";
            case WEEKDAY_FROM_SUNDAY_AS_0 -> "%w";
            case MONTH_NAME -> name(element, width == 0 ? "%B" : "%b");
            case WEEKDAY_NAME -> name(element, width == 0 ? "%A" : "%a");
            case MERIDIEM -> element.sample().matches("[AP]M") ? "%p" : null;
            case FRACTION -> width == 3 ? "%g" : width == 6 ? "%f" : null;
            case POINT_AND_FRACTION -> width == 3 ? ".%g" : width == 6 ? ".%f" : null;
            default -> null;
        };
    }

    private static @Nullable String number(FormatElement element, char letter) {
        return element.width() == 1 ? "%-" + letter : padded(element, element.field().digits, letter);
    }

    private static @Nullable String padded(FormatElement element, int digits, char letter) {
        return element.width() == digits && element.sample().equals("0") ? "%" + letter : null;
    }

    private static @Nullable String name(FormatElement element, String specifier) {
        return element.sample().matches("[A-Z][a-z].*") ? specifier : null;
    }
}
