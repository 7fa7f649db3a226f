package dev.coppice.model.text;

import dev.coppice.model.CoppiceException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Time zones by BigQuery's spellings: a name in the tz database, or an offset such as -8, +05:30 or UTC+3. */
public final class TimeZones {
    private static final int MOST_MINUTES = 14 * 60;
    private static final Map<String, String> NAMES = names();

    private TimeZones() {}

    private static Map<String, String> names() {
        Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        ZoneId.getAvailableZoneIds().forEach(name -> names.put(name, name));
        // The tz database has these, but Java leaves them out.
        names.putAll(Map.of("EST", "-05", "MST", "-07", "HST", "-10", "GMT+0", "Z", "GMT-0", "Z", "UTC", "Z"));
        return names;
    }

    public static ZoneId parse(String text) {
        return find(text).orElseThrow(() -> CoppiceException.invalidQuery("Invalid time zone: " + text));
    }

    public static Optional<ZoneId> find(String text) {
        String name = NAMES.get(text);
        return name == null ? offset(new Cursor(text)) : Optional.of(ZoneId.of(name));
    }

    private static Optional<ZoneId> offset(Cursor cursor) {
        cursor.takeIgnoringCase("UTC");
        int sign = cursor.takeSign();
        int hours = cursor.takeNumber(1, 2);
        int minutes = cursor.take(':') || cursor.atDigit() ? cursor.takeNumber(1, 2) : 0;
        int total = hours * 60 + minutes;
        if (sign == 0 || hours < 0 || minutes < 0 || minutes > 59 || total > MOST_MINUTES || !cursor.atEnd()) {
            return Optional.empty();
        }
        return Optional.of(ZoneOffset.ofTotalSeconds(sign * total * 60));
    }
}
