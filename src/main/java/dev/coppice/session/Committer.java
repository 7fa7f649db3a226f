package dev.coppice.session;

import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Author;
import dev.coppice.metadata.DataFile;
import dev.coppice.storage.PendingWrite;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Decides what becomes of a session's changes, and so which catalog the session sees. A run's changes are made durable;
 * a dry run's reach only its own snapshot.
 */
interface Committer extends Transactions, AutoCloseable {
    /** Comes first in each job, of which a client session has many. */
    void serve(Progress job, Runnable beforeCommit);

    /** The catalog with the session's own changes. */
    Snapshot snapshot();

    /** The catalog whose grants hold at this moment. */
    Snapshot grants();

    /** The catalog with every change up to this moment, and with the files of tables' histories kept for the statement. */
    Snapshot withPast();

    /** Names the job whose commits follow. */
    default void attributeTo(Author.Job job) {}

    /** Moves on to what the next statement should see. */
    void refresh();

    /** Writes files, which go again unless a commit uses them. */
    List<DataFile> write(Function<PendingWrite, List<DataFile>> filling);

    void commit(Consumer<Draft> change, Instant now);

    /** The same for a change that others must see at once, even inside a transaction. It must be safe to repeat. */
    void commitAtOnce(Consumer<Draft> change, Instant now);

    <T> T mutating(TableId table, Supplier<T> work);

    @Override
    void close();
}
