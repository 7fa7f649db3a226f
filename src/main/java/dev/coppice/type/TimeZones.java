package dev.coppice.type;

import dev.coppice.common.CoppiceException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * These methods find time zones by BigQuery's spellings: a name in the tz database, or an offset such as -8, +05:30 or
 * UTC+3.
 */
public final class TimeZones {
    private static final int MOST_MINUTES = 14 * 60;
    private static final Map<String, String> NAMES = names();

    private TimeZones() {}

    private static Map<String, String> names() {
        Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        ZoneId.getAvailableZoneIds().forEach(name -> names.put(name, name));
        // The tz database has these, but Java leaves them out.
        names.putAll(Map.of("EST", "-05", "MST", "-07", "HST", "-10", "GMT+0", "Z", "GMT-0", "Z"));
        return names;
    }

    public static ZoneId parse(String text) {
        return find(text).orElseThrow(() -> CoppiceException.invalidQuery("Invalid time zone: " + text));
    }

    public static Optional<ZoneId> find(String text) {
        Optional<ZoneId> offset = offset(new Cursor(text));
        return offset.isPresent()
                ? offset
                : Optional.ofNullable(NAMES.get(text)).map(ZoneId::of);
    }

    /** If that is all that is left of the text. */
    static Optional<ZoneId> offset(Cursor cursor) {
        int sign = cursor.takeSign();
        if (sign == 0 && cursor.takeIgnoringCase("UTC")) {
            if (cursor.atEnd()) {
                return Optional.of(ZoneOffset.UTC);
            }
            sign = cursor.takeSign();
        }
        int hours = cursor.takeNumber(1, 2);
        int minutes = cursor.take(':') || cursor.atDigit() ? cursor.takeNumber(1, 2) : 0;
        int total = hours * 60 + minutes;
        if (sign == 0 || hours < 0 || minutes < 0 || minutes > 59 || total > MOST_MINUTES || !cursor.atEnd()) {
            return Optional.empty();
        }
        return Optional.of(total == 0 ? ZoneOffset.UTC : ZoneOffset.ofTotalSeconds(sign * total * 60));
    }
}
