package dev.coppice.history;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Tallies the requests of {@code insertAll} by table and minute. It keeps the latest tallies, in memory alone. */
public final class StreamingHistory {
    private static final int MAX_TALLIES = 50_000;

    /** @param refused whether invalid rows stopped the requests */
    public record Minute(UUID table, Instant start, boolean refused) {}

    public record Tally(Minute minute, long requests, long rows, long bytes) {
        private Tally plus(Tally more) {
            return new Tally(minute, requests + more.requests, rows + more.rows, bytes + more.bytes);
        }
    }

    private final Map<Minute, Tally> tallies = new LinkedHashMap<>();

    public synchronized void add(UUID table, Instant now, boolean refused, long rows, long bytes) {
        Minute minute = new Minute(table, now.truncatedTo(ChronoUnit.MINUTES), refused);
        tallies.merge(minute, new Tally(minute, 1, rows, bytes), Tally::plus);
        if (tallies.size() > MAX_TALLIES) {
            tallies.remove(tallies.keySet().iterator().next());
        }
    }

    /** Oldest first. */
    public synchronized List<Tally> list() {
        return List.copyOf(tallies.values());
    }

    public synchronized void clear() {
        tallies.clear();
    }
}
