package dev.coppice.execution.stream;

import dev.coppice.access.Arrangement;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.stream.StreamException;
import dev.coppice.catalog.stream.WriteStream;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.id.StreamId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.DestinationWriter;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TimeDecorator;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Takes the rows of {@code insertAll} and of write streams to their tables, a group of appends in each commit. */
public final class Appends implements AutoCloseable {
    private final Sessions sessions;
    private final QueryPlanner queries;
    private final GroupCommit lanes;

    /** @param stackBytes enough to work out a column's default */
    public Appends(Sessions sessions, QueryPlanner queries, long stackBytes) {
        this.sessions = sessions;
        this.queries = queries;
        this.lanes = new GroupCommit(this::commit, stackBytes);
    }

    /** A session whose user may add rows to the table. */
    Session open(User user, TableId table) {
        return open(user, Permission.TABLES_UPDATE_DATA, table);
    }

    Instant now() {
        return sessions.now();
    }

    Session open(User user, Permission needed, TableId table) {
        Session session = sessions.open(user, table.projectId(), table.datasetId(), new Progress());
        try {
            session.authorize(needed, table.undecorated());
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** The table, which must be able to take rows. */
    static Table target(TableId id, Session session) {
        Table table = session.snapshot().table(id.undecorated());
        table.checkWritable();
        if (table.schema().columns().isEmpty()) {
            throw CoppiceException.invalid("The destination table has no schema.");
        }
        TimeDecorator.refuseInDestination(id);
        id.decorator().ifPresent(partition -> {
            Arrangement.PARTITIONS.check(session.access(), table);
            table.partitionNamed(partition);
        });
        return table;
    }

    CompletableFuture<Long> submit(Append append, WriteStream.Kind kind) {
        StreamId stream = append.stream();
        return lanes.submit(kind == WriteStream.Kind.COMMITTED ? StreamId.defaultOf(stream.table()) : stream, append);
    }

    private void commit(List<Append> group) {
        try {
            attempt(group);
        } catch (StreamException overtaken) {
            // A stream was not as the session saw it. By its present state, each append gets its own answer.
            attempt(group);
        }
    }

    private void attempt(List<Append> group) {
        Append first = group.get(0);
        try (Session session = open(first.user(), first.stream().table())) {
            Map<StreamId, WriteStream> advanced = new HashMap<>();
            List<Batch> batches = new ArrayList<>();
            List<Runnable> answers = new ArrayList<>();
            for (Append append : group) {
                try {
                    long offset = append.stream().isDefault() ? 0 : advance(append, advanced, session);
                    batches.add(append.rows());
                    answers.add(() -> append.landed().complete(offset));
                } catch (StreamException refused) {
                    // Not yet: that an offset exists is true only once the rows before it are durable.
                    answers.add(() -> append.landed().completeExceptionally(refused));
                }
            }
            if (!batches.isEmpty()) {
                write(first, RowStream.of(batches), advanced, session);
            }
            answers.forEach(Runnable::run);
        }
    }

    private static long advance(Append append, Map<StreamId, WriteStream> advanced, Session session) {
        StreamId id = append.stream();
        WriteStream stream = advanced.containsKey(id) ? advanced.get(id) : session.snapshot().stream(id);
        advanced.put(id, stream.appending(append.offset(), append.rows().size(), session.now()));
        return stream.rows();
    }

    private void write(Append first, RowStream rows, Map<StreamId, WriteStream> advanced, Session session) {
        DestinationWriter writer = new DestinationWriter(
                session, Destination.existing(first.stream().table()), first.schema());
        Snapshot base = session.snapshot();
        // Only this lane appends to them, but they may have been finalized or flushed since.
        Consumer<Draft> count = draft -> advanced.forEach((id, after) -> {
            long offset = base.stream(id).rows();
            draft.putStream(draft.snapshot().stream(id).appending(offset, after.rows() - offset, draft.now()));
        });
        WriteStream own = advanced.get(first.stream());
        if (own == null || own.kind() == WriteStream.Kind.COMMITTED) {
            writer.write(rows, queries, count);
            return;
        }
        List<DataFile> files = writer.stage(rows, queries);
        session.commit(count.andThen(draft -> draft.putStream(
                draft.snapshot().stream(own.id()).staging(files, writer.target().schema()))));
    }

    @Override
    public void close() {
        lanes.close();
    }
}
