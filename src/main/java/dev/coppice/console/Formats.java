package dev.coppice.console;

import com.google.common.base.Joiner;
import dev.coppice.common.ByteSizes;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Labelling;
import dev.coppice.metadata.Table;
import dev.coppice.type.TypeLimits;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes sizes, counts and times as the console shows them. Templates have it as {@code show}. */
public final class Formats {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final int MAX_LINE_LENGTH = 300;

    Formats() {}

    public static String bytes(long bytes) {
        return ByteSizes.format(bytes);
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** "1 row", "2,000 rows". */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String percent(long part, long whole) {
        return String.format(Locale.ROOT, "%.1f%%", whole == 0 ? 0 : 100.0 * part / whole);
    }

    public static String time(@Nullable Instant moment) {
        return moment == null ? "" : TIME.format(moment);
    }

    public static String duration(Duration time) {
        if (time.toMillis() < 1000) {
            return String.format(Locale.ROOT, time.toMillis() < 10 ? "%.1f ms" : "%.0f ms", time.toNanos() / 1e6);
        }
        return time.toMinutes() == 0
                ? String.format(Locale.ROOT, "%.1f sec", time.toMillis() / 1000.0)
                : time.toMinutes() + " min " + time.toSecondsPart() + " sec";
    }

    /** A number of days, with a fraction where it has one; empty for none. */
    public static String days(@Nullable Duration time) {
        return time == null
                ? ""
                : BigDecimal.valueOf(
                                (double) time.toMillis() / Duration.ofDays(1).toMillis())
                        .stripTrailingZeros()
                        .toPlainString();
    }

    public static String lifetime(@Nullable Duration time) {
        return time == null ? "Never" : days(time) + (time.equals(Duration.ofDays(1)) ? " day" : " days");
    }

    /** As {@link Fields#labels} reads them. */
    public static String labels(Labelling labelling) {
        return Joiner.on('\n').withKeyValueSeparator(':').join(labelling.labels());
    }

    /** As a schema lists it, without its mode and its fields. */
    public static String type(Column column) {
        String name = FieldTypes.name(column.type());
        TypeLimits limits = column.limits();
        return limits == null
                ? name
                : name + "(" + limits.size() + (limits.scale() > 0 ? ", " + limits.scale() : "") + ")";
    }

    public static TableKind kind(Table table) {
        return TableKind.of(table);
    }

    /** The start of a text, as one line. */
    public static String line(String text) {
        return shorten(text, MAX_LINE_LENGTH).strip().replaceAll("\\s+", " ");
    }

    public static String shorten(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length) + "…";
    }
}
