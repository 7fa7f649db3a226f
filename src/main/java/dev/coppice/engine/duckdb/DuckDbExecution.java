package dev.coppice.engine.duckdb;

import dev.coppice.common.HeapShare;
import dev.coppice.common.Progress;
import dev.coppice.engine.Execution;
import dev.coppice.engine.duckdb.internal.ChunkReader;
import dev.coppice.engine.duckdb.internal.ResultChunks;
import dev.coppice.vector.Batch;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.duckdb.DuckDBChunkedResult;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running query. It holds its runner until its last row is read, or it fails or is closed by its reader. */
final class DuckDbExecution implements Execution {
    private static final Logger LOG = LoggerFactory.getLogger(DuckDbExecution.class);
    private static final long INTERRUPT_EVERY_MILLIS = 50;
    private static final HeapShare LARGE_ROWS = new HeapShare("large rows", 6, Duration.ofMinutes(1));

    /** A row is copied a few times on its way to a file or a client. */
    private static final int COPIES = 6;

    private final Runner runner;
    private final Request request;
    private final ResultChunks chunks;
    private final Progress progress;
    private final Consumer<Runner> release;
    private Progress.@Nullable Registration stopping;
    private @Nullable DuckDBChunkedResult result;
    private @Nullable ChunkReader reader;
    private @Nullable String profile;
    private HeapShare.Room room = HeapShare.Room.NONE;
    private boolean closed;

    private DuckDbExecution(Runner runner, Request request, Progress progress, Consumer<Runner> release) {
        this.runner = runner;
        this.request = request;
        this.chunks = new ResultChunks(request.types());
        this.progress = progress;
        this.release = release;
    }

    static DuckDbExecution start(Runner runner, Request request, Progress progress, Consumer<Runner> release) {
        LOG.debug("Running {}", request.sql());
        DuckDbExecution execution = new DuckDbExecution(runner, request, progress, release);
        execution.stopping = progress.onStop(execution::interrupt);
        progress.report("Running", execution::fraction);
        execution.result = execution.attempt(() -> runner.start(request.sql()));
        return execution;
    }

    private interface Work<T> {
        @Nullable
        T run() throws SQLException;
    }

    private <T> @Nullable T attempt(Work<T> work) {
        try {
            progress.check();
            return work.run();
        } catch (SQLException e) {
            close();
            progress.check();
            request.check().run();
            throw DuckDbErrors.translate(e);
        } catch (RuntimeException | OutOfMemoryError e) {
            close();
            throw e;
        }
    }

    @Override
    public @Nullable Batch next() {
        DuckDBChunkedResult open = result;
        return open == null ? null : attempt(() -> fetch(open));
    }

    private @Nullable Batch fetch(DuckDBChunkedResult open) throws SQLException {
        leaveRoom();
        Batch batch = reader == null ? null : reader.take(this::takeRoom);
        while (batch == null) {
            reader = chunks.next(open);
            request.check().run();
            if (reader == null) {
                profile = runner.finish(open);
                close();
                return null;
            }
            batch = reader.take(this::takeRoom);
        }
        return batch;
    }

    /** It lasts until the reader comes back for more. */
    private void takeRoom(long rowBytes) {
        room = LARGE_ROWS.take(COPIES * rowBytes, progress);
    }

    private void leaveRoom() {
        room.close();
        room = HeapShare.Room.NONE;
    }

    /** DuckDB forgets an interrupt that comes before the query has begun, so it is repeated. */
    private synchronized void interrupt() {
        if (!closed) {
            runner.interrupt();
            CompletableFuture.delayedExecutor(INTERRUPT_EVERY_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(this::interrupt);
        }
    }

    private synchronized double fraction() {
        return closed ? Double.NaN : runner.fraction();
    }

    @Override
    public Profile profile() {
        return profile == null ? Profile.NONE : Profiles.of(profile, request.tables());
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (stopping != null) {
            stopping.close();
        }
        reader = null;
        chunks.close();
        leaveRoom();
        result = null;
        if (profile == null) {
            // An unfinished query keeps its memory and its files for as long as its connection is idle.
            runner.close();
        } else {
            release.accept(runner);
        }
        request.cleanUp().run();
    }
}
