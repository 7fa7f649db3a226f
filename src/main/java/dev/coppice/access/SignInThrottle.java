package dev.coppice.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** After a few wrong passwords for a name, each further try must wait twice as long as the last, up to five minutes. */
final class SignInThrottle {
    private static final int FREE_TRIES = 5;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private final Clock clock;
    private final Cache<String, Tries> tries = Caffeine.newBuilder()
            .maximumSize(100_000)
            .expireAfterWrite(Duration.ofHours(1))
            .build();

    private record Tries(int count, Instant next) {}

    SignInThrottle(Clock clock) {
        this.clock = clock;
    }

    /** Counts a try before its password is checked, so that many at once gain nothing. */
    void admit(String name) {
        Instant now = clock.instant();
        tries.asMap().compute(name, (same, before) -> {
            if (before != null && now.isBefore(before.next)) {
                throw new CoppiceException(
                        Reason.RATE_LIMIT_EXCEEDED,
                        "Too many failed sign-ins. Try again in "
                                + (Duration.between(now, before.next).toSeconds() + 1) + " s.");
            }
            int count = before == null ? 1 : before.count + 1;
            long seconds = count < FREE_TRIES ? 0 : 2L << Math.min(count - FREE_TRIES, 20);
            return new Tries(count, now.plusSeconds(Math.min(seconds, LONGEST_WAIT.toSeconds())));
        });
    }

    void forgive(String name) {
        tries.invalidate(name);
    }
}
