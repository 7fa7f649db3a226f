package dev.coppice.metadata;

import dev.coppice.type.Micros;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Divides time into spans, one for each partition. Spans are numbered from the one that starts 1970. */
public enum Granularity {
    HOUR("uuuuMMddHH", ChronoUnit.HOURS),
    DAY("uuuuMMdd", ChronoUnit.DAYS),
    MONTH("uuuuMM", ChronoUnit.MONTHS),
    YEAR("uuuu", ChronoUnit.YEARS);

    private static final LocalDateTime EPOCH = Micros.toDateTime(0);

    private final String pattern;
    private final ChronoUnit unit;

    Granularity(String pattern, ChronoUnit unit) {
        this.pattern = pattern;
        this.unit = unit;
    }

    public long spanOf(long micros) {
        return switch (this) {
            case HOUR -> Math.floorDiv(micros, Micros.PER_HOUR);
            case DAY -> Math.floorDiv(micros, Micros.PER_DAY);
            case MONTH -> {
                LocalDateTime time = Micros.toDateTime(micros);
                yield (time.getYear() - 1970) * 12L + time.getMonthValue() - 1;
            }
            case YEAR -> Micros.toDateTime(micros).getYear() - 1970L;
        };
    }

    public LocalDateTime startOf(long span) {
        return EPOCH.plus(span, unit);
    }

    String label(long span) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(startOf(span));
    }

    int labelLength() {
        return pattern.length();
    }
}
