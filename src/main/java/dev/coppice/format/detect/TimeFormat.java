package dev.coppice.format.detect;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.calendar.CastReader;
import dev.coppice.type.ScalarType;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An option such as {@code date_format = 'DD/MM/YYYY'}, and the order of day and month that it implies. */
record TimeFormat(CastReader reader, Optional<Style> order) {
    /** Gives YY its century. */
    private static final LocalDate DEFAULTS = LocalDate.of(2000, 1, 1);

    /** Empty for a format that leaves the year to a guess. */
    static Optional<TimeFormat> parse(ScalarType type, String format) {
        CastReader reader = new CastReader(type, format);
        String upper = format.toUpperCase(Locale.ROOT);
        int day = upper.indexOf("DD");
        int month = upper.indexOf("MM");
        Optional<Style> order = day < 0 || month < 0 || upper.startsWith("YY")
                ? Optional.empty()
                : Optional.of(day < month ? Style.DAY_FIRST : Style.MONTH_FIRST);
        boolean complete = type == ScalarType.TIME || upper.contains("YY") || upper.contains("RR");
        return complete ? Optional.of(new TimeFormat(reader, order)) : Optional.empty();
    }

    /** Null if the text does not have this format. */
    @Nullable
    Object read(String text, ZoneId zone) {
        try {
            return reader.read(text, DEFAULTS, zone);
        } catch (CoppiceException misfit) {
            return null;
        }
    }
}
