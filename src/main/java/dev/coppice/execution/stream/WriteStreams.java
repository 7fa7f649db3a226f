package dev.coppice.execution.stream;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Striped;
import dev.coppice.catalog.stream.Staged;
import dev.coppice.catalog.stream.StreamException;
import dev.coppice.catalog.stream.WriteStream;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.StreamId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.execution.write.ColumnDefaults;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.DestinationWriter;
import dev.coppice.history.StreamingHistory;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rules of the Storage Write API. As on BigQuery, a stream is open to anyone who may add rows to its table. */
public final class WriteStreams {
    private static final int MAX_STREAMS_PER_COMMIT = 10_000;

    private final Appends appends;
    private final QueryPlanner queries;
    private final StoredRows stored;
    private final StreamingHistory history;
    private final Striped<Lock> releases = Striped.lazyWeakLock(1024);

    /**
     * @param table its key
     * @param committed null for a buffered stream, and for a pending one until it is
     */
    public record Description(
            StreamId id,
            UUID table,
            WriteStream.Kind kind,
            Instant created,
            @Nullable Instant committed,
            Schema schema,
            String location) {}

    /** @param time null if there are refusals, and then no stream was committed */
    public record BatchCommit(@Nullable Instant time, List<StreamException> refusals) {}

    public WriteStreams(Appends appends, QueryPlanner queries, StoredRows stored, StreamingHistory history) {
        this.history = history;
        this.appends = appends;
        this.queries = queries;
        this.stored = stored;
    }

    public Description create(User user, TableId id, WriteStream.Kind kind) {
        try (Session session = appends.open(user, id)) {
            Table table = Appends.target(id, session);
            AtomicReference<StreamId> made = new AtomicReference<>();
            session.commit(draft -> made.set(draft.createStream(id, table.key(), kind)));
            return describe(requireNonNull(made.get()), session);
        }
    }

    public Description get(User user, StreamId id) {
        try (Session session = appends.open(user, Permission.TABLES_GET, id.table())) {
            return describe(id, session);
        }
    }

    private static Description describe(StreamId id, Session session) {
        Table table = Appends.target(id.table(), session);
        String location = session.snapshot().dataset(table.id().datasetId()).location();
        if (id.isDefault()) {
            return new Description(
                    id,
                    table.key(),
                    WriteStream.Kind.COMMITTED,
                    table.created(),
                    table.created(),
                    table.schema(),
                    location);
        }
        WriteStream stream = session.snapshot().stream(id);
        Instant created = stream.origin().created();
        Instant committed = stream.kind() == WriteStream.Kind.COMMITTED ? created : stream.committed();
        return new Description(id, table.key(), stream.kind(), created, committed, table.schema(), location);
    }

    /**
     * Reads the rows at once, and throws if it cannot. They are durable when the future completes, on a thread that must
     * not be kept waiting. A stream's appends land in the order of these calls.
     *
     * @param offset where in the stream they must go; null for its end
     * @return the offset of the first, which is 0 in a default stream
     */
    public CompletableFuture<Long> append(User user, StreamId id, @Nullable Long offset, RowSource source) {
        try (Session session = appends.open(user, id.table())) {
            Description stream = describe(id, session);
            if (offset != null && (id.isDefault() || offset < 0)) {
                throw CoppiceException.invalid(
                        id.isDefault()
                                ? "An offset cannot be given for the default stream."
                                : "An offset cannot be negative, and this one is " + offset + ".");
            }
            Batch rows = source.read(stream, (column, count) -> ColumnDefaults.values(column, count, session, queries));
            if (rows.size() == 0) {
                throw CoppiceException.invalid("Rows must be specified.");
            }
            id.table()
                    .decorator()
                    .ifPresent(label -> RowRules.checkPartition(Appends.target(id.table(), session), label, rows));
            return appends.submit(new Append(user, id, offset, stream.schema(), rows), stream.kind());
        }
    }

    /** Counts an append in {@code WRITE_API_TIMELINE}, under the status that it is answered with. */
    public void tally(Description stream, String status, long rows, long bytes) {
        String type = stream.id().isDefault() ? "DEFAULT" : stream.kind().name();
        history.add(new StreamingHistory.Minute(stream.table(), appends.now(), type, status), rows, bytes);
    }

    /** Ends the stream, and returns its number of rows. */
    public long finish(User user, StreamId id) {
        try (Session session = appends.open(user, id.table())) {
            checkOwn(id, "finalized");
            session.commit(draft -> draft.putStream(draft.snapshot().stream(id).finalized(draft.now())));
            return session.snapshot().stream(id).rows();
        }
    }

    /** Shows a buffered stream's rows in its table, up to and with this offset. */
    public void flush(User user, StreamId id, long last) {
        inTurn(user, id.table(), session -> {
            checkOwn(id, "flushed");
            return release(id.table(), List.of(id), (stream, now) -> stream.flushed(last, now), session);
        });
    }

    /** Puts the rows of finalized pending streams in their table, all or none. */
    public BatchCommit commit(User user, TableId table, List<StreamId> streams) {
        if (streams.isEmpty() || streams.size() > MAX_STREAMS_PER_COMMIT) {
            throw CoppiceException.invalid("A batch commit takes 1 to " + MAX_STREAMS_PER_COMMIT + " streams.");
        }
        List<StreamId> distinct = streams.stream().distinct().toList();
        return inTurn(user, table, session -> {
            Schema schema = Appends.target(table, session).schema();
            List<StreamException> refusals = new ArrayList<>();
            for (StreamId id : distinct) {
                if (!id.table().equals(table)) {
                    throw CoppiceException.invalid("The stream " + id + " is not one of " + table.describe() + ".");
                }
                try {
                    checkOwn(id, "committed");
                    WriteStream stream = session.snapshot().stream(id);
                    stream.committed(session.now());
                    stream.checkFits(schema);
                } catch (StreamException refused) {
                    refusals.add(refused);
                }
            }
            return new BatchCommit(
                    refusals.isEmpty() ? release(table, distinct, WriteStream::committed, session) : null, refusals);
        });
    }

    /** A retry must wait for its first try, and then see what that did. */
    private <T> T inTurn(User user, TableId table, Function<Session, T> work) {
        appends.open(user, table).close();
        Lock lock = releases.get(table);
        lock.lock();
        try (Session session = appends.open(user, table)) {
            return work.apply(session);
        } finally {
            lock.unlock();
        }
    }

    /** Moves to the table the staged rows that the step lets go of, in one commit with it, and returns its time. */
    private Instant release(
            TableId id, List<StreamId> streams, BiFunction<WriteStream, Instant, WriteStream> step, Session session) {
        Table table = Appends.target(id, session);
        List<Supplier<RowStream>> parts = new ArrayList<>();
        for (StreamId each : streams) {
            WriteStream stream = session.snapshot().stream(each);
            stream.checkFits(table.schema());
            long end = step.apply(stream, session.now()).staged().first();
            parts.add(() -> read(stream.staged(), end, table));
        }
        AtomicReference<Instant> time = new AtomicReference<>();
        new DestinationWriter(session, Destination.existing(id), table.schema())
                .write(RowStream.concat(parts), queries, draft -> {
                    streams.forEach(each -> draft.putStream(step.apply(draft.snapshot().stream(each), draft.now())));
                    time.set(draft.now());
                });
        return requireNonNull(time.get());
    }

    private RowStream read(Staged staged, long end, Table table) {
        Table plain = table.withLayout(Layout.PLAIN).withFiles(TableFiles.of(staged.before(end)));
        return stored.read(plain, table.schema().columns(), staged.skipped(), end - staged.first());
    }

    private static void checkOwn(StreamId id, String done) {
        if (id.isDefault()) {
            throw new StreamException(
                    StreamException.Kind.INVALID_STREAM_TYPE, id, "The default stream cannot be " + done + ".");
        }
    }
}
