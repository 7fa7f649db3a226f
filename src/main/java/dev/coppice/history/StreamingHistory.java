package dev.coppice.history;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Tallies the requests of {@code insertAll} and of write streams by table and minute. It keeps the latest, in memory alone. */
public final class StreamingHistory {
    private static final int MAX_TALLIES = 50_000;

    /**
     * @param streamType null for {@code insertAll}
     * @param errorCode as the views show it
     */
    public record Minute(
            UUID table,
            Instant start,
            @Nullable String streamType,
            @Nullable String errorCode) {
        public Minute {
            start = start.truncatedTo(ChronoUnit.MINUTES);
        }
    }

    public record Tally(Minute minute, long requests, long rows, long bytes) {
        private Tally plus(Tally more) {
            return new Tally(minute, requests + more.requests, rows + more.rows, bytes + more.bytes);
        }
    }

    private final Map<Minute, Tally> tallies = new LinkedHashMap<>();

    public synchronized void add(Minute minute, long rows, long bytes) {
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
