package dev.coppice.common;

import java.util.List;
import java.util.Locale;

/** Writes sizes as BigQuery's console does, in powers of 1,024. */
public final class ByteSizes {
    private static final List<String> UNITS = List.of("KB", "MB", "GB", "TB", "PB", "EB");

    private ByteSizes() {}

    public static String format(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int unit = 0;
        double size = bytes / 1024.0;
        for (; size >= 1023.95; size /= 1024) {
            unit++;
        }
        return String.format(Locale.ROOT, "%.1f %s", size, UNITS.get(unit));
    }
}
