package dev.coppice.transfer.read;

import dev.coppice.model.ScalarType;
import dev.coppice.model.text.TimeText;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An option such as {@code date_format = 'DD/MM/YYYY'}. */
record TimeFormat(DateTimeFormatter formatter, Optional<Style> order) {
    private static final Pattern ELEMENT = Pattern.compile(
            "YYYY|YY|MONTH|MON|MM|DD|HH24|HH12|HH|MI|SS|FF[1-6]|[AP]M|TZH(:?TZM)?|\"[^\"]*\"|[-./,';: T]");

    static Optional<TimeFormat> parse(String format) {
        String upper = format.toUpperCase(Locale.ROOT);
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        Matcher element = ELEMENT.matcher(upper);
        for (int place = 0; place < upper.length(); place = element.end()) {
            if (!element.region(place, upper.length()).lookingAt()) {
                return Optional.empty();
            }
            // Where numbers touch, as in YYYYMMDD, only their widths tell them apart.
            append(builder, element.group(), upper.matches(".*(YYMM|MMDD|DDMM|MISS|24MI).*") ? "%s%<s" : "%s");
        }
        int day = upper.indexOf("DD");
        int month = upper.indexOf("MM");
        Optional<Style> order = day < 0 || month < 0 || upper.startsWith("YY")
                ? Optional.empty()
                : Optional.of(day < month ? Style.DAY_FIRST : Style.MONTH_FIRST);
        return Optional.of(
                new TimeFormat(builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT), order));
    }

    private static void append(DateTimeFormatterBuilder builder, String element, String width) {
        switch (element) {
            case "YYYY" -> builder.appendValue(ChronoField.YEAR, 4);
            case "YY" -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, SpelledTimes.FIRST_SHORT_YEAR);
            case "MONTH" -> builder.appendPattern("MMMM");
            case "MON" -> builder.appendPattern("MMM");
            case "MM" -> builder.appendPattern(width.formatted("M"));
            case "DD" -> builder.appendPattern(width.formatted("d"));
            case "HH24" -> builder.appendPattern(width.formatted("H"));
            case "HH12", "HH" -> builder.appendPattern(width.formatted("h"));
            case "MI" -> builder.appendPattern("mm");
            case "SS" -> builder.appendPattern("ss");
            case "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" ->
                builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 6, false);
            case "AM", "PM" -> builder.appendPattern("a");
            case "TZH" -> builder.appendOffset("+HH", "+00");
            case "TZHTZM" -> builder.appendOffset("+HHMM", "+0000");
            case "TZH:TZM" -> builder.appendOffset("+HH:MM", "+00:00");
            default -> builder.appendLiteral(element.replace("\"", ""));
        }
    }

    /** Null if the text does not have this format, or the format does not settle a value of the type. */
    @Nullable
    Object read(ScalarType type, String text, ZoneId defaultZone) {
        try {
            TemporalAccessor parts = formatter.parse(text);
            boolean timed =
                    parts.isSupported(ChronoField.HOUR_OF_AMPM) || parts.isSupported(ChronoField.MINUTE_OF_HOUR);
            LocalTime time = timed ? LocalTime.from(parts) : LocalTime.MIDNIGHT;
            if (type == ScalarType.TIME) {
                return time;
            }
            LocalDateTime local = LocalDate.from(parts).atTime(time);
            ZoneId zone = Objects.requireNonNullElse(parts.query(TemporalQueries.zone()), defaultZone);
            Instant instant = local.atZone(zone).toInstant();
            if (type == ScalarType.TIMESTAMP) {
                return TimeText.inRange(instant) ? instant : null;
            }
            if (!TimeText.inRange(local.toLocalDate())) {
                return null;
            }
            return type == ScalarType.DATE ? local.toLocalDate() : local;
        } catch (DateTimeException misfit) {
            return null;
        }
    }
}
