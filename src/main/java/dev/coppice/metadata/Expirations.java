package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Bounds the expirations of tables and partitions, so that each can be shown as a TIMESTAMP or in milliseconds. */
public final class Expirations {
    public static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999999Z");

    private static final Duration LONGEST = Duration.ofDays(3_650_000);

    private Expirations() {}

    /** Null stands for none. */
    public static @Nullable Duration ofDays(@Nullable Double days) {
        return days == null
                ? null
                : checked(Duration.ofMillis(Math.round(days * Duration.ofDays(1).toMillis())));
    }

    static @Nullable Duration checked(@Nullable Duration age) {
        if (age != null && (age.isNegative() || age.isZero() || age.compareTo(LONGEST) > 0)) {
            throw CoppiceException.invalid("An expiration must be more than 0 days and at most 10,000 years");
        }
        return age;
    }

    static @Nullable Instant checked(@Nullable Instant moment) {
        if (moment != null && moment.isAfter(LATEST)) {
            throw CoppiceException.invalid("An expiration must be before the year 10000");
        }
        return moment;
    }
}
