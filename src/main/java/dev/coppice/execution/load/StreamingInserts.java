package dev.coppice.execution.load;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.util.concurrent.Striped;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.write.ColumnDefaults;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.DestinationWriter;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.format.json.JsonRows;
import dev.coppice.format.read.BadRow;
import dev.coppice.history.StreamingHistory;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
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

    private final Sessions sessions;
    private final QueryPlanner queries;
    private final StreamingHistory history;
    private final Striped<Lock> tableLocks = Striped.lazyWeakLock(1024);
    private final ReadWriteLock admission = new ReentrantReadWriteLock();
    private final Cache<Inserted, Boolean> recent = Caffeine.newBuilder()
            .maximumSize(200_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    public StreamingInserts(Sessions sessions, QueryPlanner queries, StreamingHistory history) {
        this.history = history;
        this.sessions = sessions;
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
        // A retry must wait for its first try, to learn whether that got through.
        Lock lock = tableLocks.get(id.undecorated());
        lock.lock();
        admission.readLock().lock();
        try (Session session = sessions.open(user, id.projectId(), id.datasetId(), new Progress())) {
            session.authorize(Permission.TABLES_UPDATE_DATA, id.undecorated());
            return insert(session.snapshot().table(id.undecorated()), id, request, session);
        } finally {
            admission.readLock().unlock();
            lock.unlock();
        }
    }

    private SortedMap<Integer, BadRow> insert(Table table, TableId decorated, Request request, Session session) {
        Schema schema = table.schema();
        if (schema.columns().isEmpty()) {
            throw CoppiceException.invalid("The destination table has no schema.");
        }
        DestinationWriter writer =
                new DestinationWriter(session, Destination.of(decorated, WriteMode.WRITE_APPEND), schema);
        JsonRows parser = new JsonRows(schema, request.ignoreUnknownValues);
        List<Vector> defaults = schema.columns().stream()
                .map(column -> ColumnDefaults.values(
                        column, column.defaultValue() == null ? 0 : request.rows.size(), session, queries))
                .toList();
        SortedMap<Integer, BadRow> invalid = new TreeMap<>();
        Set<Inserted> ids = new HashSet<>();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (int place = 0; place < request.rows.size(); place++) {
            Row row = request.rows.get(place);
            Inserted inserted = new Inserted(table.key(), row.insertId);
            try {
                int current = place;
                List<@Nullable Object> values =
                        parser.parse(row.json, column -> defaults.get(column).get(current));
                if (row.insertId.isEmpty() || (recent.getIfPresent(inserted) == null && ids.add(inserted))) {
                    rows.add(values);
                }
            } catch (BadRow bad) {
                invalid.put(place, bad);
            }
        }
        boolean refused = !invalid.isEmpty() && !request.skipInvalidRows;
        if (!rows.isEmpty() && !refused) {
            writer.write(RowStream.of(schema.types(), rows), queries);
            ids.forEach(inserted -> recent.put(inserted, true));
        }
        history.add(table.key(), session.now(), refused, request.rows.size(), request.bytes());
        return invalid;
    }
}
