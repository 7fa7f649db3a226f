package dev.coppice.engine.spark;

import com.google.common.base.Throwables;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.common.Threads;
import dev.coppice.engine.Cluster;
import dev.coppice.engine.spark.sql.SparkErrors;
import dev.coppice.engine.spark.sql.SparkSql;
import dev.coppice.sql.plan.Rel;
import dev.coppice.storage.file.DamagedFileException;
import dev.coppice.storage.file.SharedFolders;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs plans on a cluster behind Spark Connect. All jobs share one session, and the first job after its loss opens
 * another.
 */
public final class SparkEngine implements Cluster {
    private static final Logger LOG = LoggerFactory.getLogger(SparkEngine.class);

    /** Plans are walked by recursion. */
    private static final long STACK_BYTES = 64L << 20;

    /** Spark gives up where it would have to take back results. Ours are only files in a staging directory, so we start over. */
    private static final String CANNOT_START_OVER = "indeterminate output";

    private static final int MOST_ATTEMPTS = 3;

    private final Address address;
    private final Duration patience;
    private final ExecutorService calls = Executors.newCachedThreadPool(Threads.named("spark", STACK_BYTES));
    private volatile @Nullable Connection current;

    /** Spark's Scala throws checked exceptions, whether it declares them or not. */
    private interface Call<T> {
        T on(Connection connection) throws Exception;
    }

    public SparkEngine(String remote, Duration patience) {
        this.address = new Address(remote);
        this.patience = patience;
    }

    @Override
    public Optional<String> refusal(Rel plan) {
        return SparkSql.refusal(plan).map(SparkEngine::sentence);
    }

    private static String sentence(String reason) {
        return reason + ".";
    }

    @Override
    public <R> List<R> run(Query query, Sink<R> sink, Progress progress) {
        return collect(
                "Running",
                progress,
                connection -> Frames.draining(connection.sql().frame(query.plan(), query.inputs()), query, sink));
    }

    @Override
    public <R> List<R> run(String step, List<Task<R>> tasks, Progress progress) {
        return tasks.isEmpty()
                ? List.of()
                : collect(step, progress, connection -> Frames.running(connection.session(), tasks));
    }

    @Override
    public void checkSharing(DataDirectory directory) {
        SharedFolders.prove(
                directory,
                shared -> collect(
                        "Checking", new Progress(), connection -> Frames.checking(connection.session(), shared)));
    }

    @Override
    public void sendEmbeddedEngine(Progress progress) {
        progress.report("Preparing Spark's workers", () -> Double.NaN);
        call(progress, Connection::withDuckDb);
    }

    private <R> List<R> collect(String step, Progress progress, Function<Connection, Dataset<byte[]>> frame) {
        progress.report(step + " on Spark", () -> Double.NaN);
        return call(progress, connection -> {
            for (int attempt = 1; ; attempt++) {
                try {
                    return new Operation(connection, step, progress).collect(frame.apply(connection));
                } catch (SparkException e) {
                    if (attempt == MOST_ATTEMPTS
                            || !String.valueOf(e.getMessage()).contains(CANNOT_START_OVER)) {
                        throw e;
                    }
                    LOG.info("Running a job on Spark again, since it lost rows that cannot be made again");
                }
            }
        });
    }

    /** On a thread of its own, so that Cancel never waits for a cluster that does not answer. */
    private <T> T call(Progress progress, Call<T> work) {
        CompletableFuture<T> call = new CompletableFuture<>();
        try (Progress.Registration ignored = progress.onStop(() -> call.cancel(false))) {
            progress.check();
            return call.completeAsync(() -> attempt(work), calls).join();
        } catch (RuntimeException e) {
            progress.check();
            Throwable cause = e instanceof CompletionException ? e.getCause() : e;
            Throwables.throwIfUnchecked(Objects.requireNonNull(cause));
            throw e;
        }
    }

    private <T> T attempt(Call<T> work) {
        Connection connection = connection();
        try (Connection.Watch ignored = connection.watch()) {
            return work.on(connection);
        } catch (CoppiceException | DamagedFileException e) {
            throw e;
        } catch (Exception e) {
            throw explain(e, connection);
        }
    }

    private RuntimeException explain(Exception failure, Connection connection) {
        Optional<CoppiceException> inData = SparkErrors.translate(failure);
        if (inData.isPresent()) {
            return inData.get();
        }
        if (!connection.answers()) {
            return address.failure("was lost while the job ran, and the job changed nothing", failure);
        }
        Optional<String> refusal = SparkErrors.refusal(failure);
        if (refusal.isPresent()) {
            return new Refused(sentence(refusal.get()));
        }
        LOG.error("A job failed on Spark", failure);
        return address.failure("failed the job, which changed nothing. The server's log has the details", failure);
    }

    private Connection connection() {
        Connection known = current;
        return known != null && known.answers() ? known : reconnect(known);
    }

    private synchronized Connection reconnect(@Nullable Connection lost) {
        Connection connection = current;
        if (connection == null || connection == lost) {
            connection = Connection.open(address, patience);
            current = connection;
        }
        return connection;
    }

    @Override
    public void close() {
        Connection connection = current;
        if (connection != null) {
            connection.release();
        }
        calls.shutdown();
    }
}
