package dev.coppice.execution.stream;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.catalog.stream.WriteStream;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Threads;
import dev.coppice.common.id.StreamId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.write.ColumnDefaults;
import dev.coppice.format.json.JsonRows;
import dev.coppice.format.read.BadRow;
import dev.coppice.history.StreamingHistory;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Appends the rows of {@code tabledata.insertAll} to a table. Rows are on the disk and visible once it returns, and the
 * small files that this leaves are merged in the background.
 */
public final class StreamingInserts {
    public static final int MAX_ROWS = 50_000;

    /** @param insertId empty, or an id under which the row is inserted only once if it is soon sent again */
    public record Row(String insertId, JsonNode json) {}

    /** @param bytes the size of its JSON */
    public record Request(List<Row> rows, long bytes, boolean skipInvalidRows, boolean ignoreUnknownValues) {}

    private record Inserted(UUID table, String insertId) {}

    private record Parsed(Inserted id, List<@Nullable Object> values) {}

    private final Appends appends;
    private final QueryPlanner queries;
    private final StreamingHistory history;
    private final ReadWriteLock admission = new ReentrantReadWriteLock();

    /** Each with whether its row got through, which may not be known yet. */
    private final Cache<Inserted, CompletableFuture<Boolean>> recent = Caffeine.newBuilder()
            .maximumSize(200_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    public StreamingInserts(Appends appends, QueryPlanner queries, StreamingHistory history) {
        this.history = history;
        this.appends = appends;
        this.queries = queries;
    }

    /** Forgets all inserts, and has the action undo them. None is under way meanwhile, or its id would outlive its row. */
    public void reset(Runnable action) {
        admission.writeLock().lock();
        try {
            action.run();
            recent.invalidateAll();
            history.clear();
        } finally {
            admission.writeLock().unlock();
        }
    }

    /** Returns the invalid rows, by their places. One of those stops all the others, unless they are to be skipped. */
    public SortedMap<Integer, BadRow> insert(User user, TableId id, Request request) {
        if (request.rows.size() > MAX_ROWS || request.rows.stream().anyMatch(row -> row.insertId.length() > 128)) {
            throw CoppiceException.invalid(
                    "A request can have at most " + MAX_ROWS + " rows, and an insertId at most 128 characters");
        }
        admission.readLock().lock();
        try (Session session = appends.open(user, id)) {
            return insert(Appends.target(id, session), id, request, session);
        } finally {
            admission.readLock().unlock();
        }
    }

    private SortedMap<Integer, BadRow> insert(Table table, TableId decorated, Request request, Session session) {
        Schema schema = table.schema();
        JsonRows parser = new JsonRows(schema, request.ignoreUnknownValues);
        List<Vector> defaults = schema.columns().stream()
                .map(column -> ColumnDefaults.values(
                        column, column.defaultValue() == null ? 0 : request.rows.size(), session, queries))
                .toList();
        SortedMap<Integer, BadRow> invalid = new TreeMap<>();
        List<Parsed> rows = new ArrayList<>();
        for (int place = 0; place < request.rows.size(); place++) {
            Row row = request.rows.get(place);
            try {
                int current = place;
                rows.add(new Parsed(
                        new Inserted(table.key(), row.insertId),
                        parser.parse(row.json, column -> defaults.get(column).get(current))));
            } catch (BadRow bad) {
                invalid.put(place, bad);
            }
        }
        boolean refused = !invalid.isEmpty() && !request.skipInvalidRows;
        if (!refused) {
            commitNew(
                    rows,
                    fresh -> appends.submit(
                            new Append(
                                    session.user(),
                                    StreamId.defaultOf(decorated),
                                    null,
                                    schema,
                                    Batch.of(schema.types(), fresh)),
                            WriteStream.Kind.COMMITTED));
        }
        history.add(
                new StreamingHistory.Minute(table.key(), session.now(), null, refused ? "INVALID_VALUE" : null),
                request.rows.size(),
                request.bytes());
        return invalid;
    }

    /** Commits the rows whose ids are not known yet. */
    private void commitNew(List<Parsed> rows, Function<List<List<@Nullable Object>>, CompletableFuture<Long>> commit) {
        CompletableFuture<Boolean> outcome = new CompletableFuture<>();
        try {
            List<List<@Nullable Object>> fresh = claim(rows, outcome);
            if (!fresh.isEmpty()) {
                Threads.join(commit.apply(fresh));
            }
            outcome.complete(true);
        } finally {
            outcome.complete(false);
        }
    }

    /** A retry waits for its first try, to learn whether that got through. It holds no id meanwhile. */
    private List<List<@Nullable Object>> claim(List<Parsed> rows, CompletableFuture<Boolean> outcome) {
        while (true) {
            Optional<CompletableFuture<Boolean>> earlier;
            synchronized (recent) {
                earlier = rows.stream()
                        .map(row -> recent.getIfPresent(row.id))
                        .filter(other -> other != null && !other.isDone())
                        .findAny();
                if (earlier.isEmpty()) {
                    return rows.stream()
                            .filter(row -> claim(row.id, outcome))
                            .map(Parsed::values)
                            .toList();
                }
            }
            earlier.get().join();
        }
    }

    private boolean claim(Inserted id, CompletableFuture<Boolean> outcome) {
        if (id.insertId.isEmpty()) {
            return true;
        }
        CompletableFuture<Boolean> earlier = recent.getIfPresent(id);
        if (earlier != null && earlier.getNow(true)) {
            return false;
        }
        recent.put(id, outcome);
        return true;
    }
}
