package dev.coppice.engine.spark;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import dev.coppice.common.Threads;
import dev.coppice.engine.spark.sql.SparkSql;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.connect.SparkSession;
import org.apache.spark.sql.connect.client.RetryPolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sparkproject.io.grpc.CallOptions;
import org.sparkproject.io.grpc.Channel;
import org.sparkproject.io.grpc.ClientCall;
import org.sparkproject.io.grpc.ClientInterceptor;
import org.sparkproject.io.grpc.MethodDescriptor;
import scala.Option;

/** One session on a Connect server, whose workers have Coppice's classes. Once it has failed to answer, it is closed. */
final class Connection {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final ScheduledExecutorService PINGS =
            Executors.newSingleThreadScheduledExecutor(Threads.named("spark-ping", 0));
    private static final int PING_SECONDS = 5;

    /** With their back-off, these last for about four seconds. The client's own go on for ten minutes. */
    private static final int RETRIES = 4;

    private static final String PROGRESS_INTERVAL = "spark.connect.progress.reportInterval";

    private static final Map<String, String> SETTINGS = Map.of(
            // Rows that are made again after a worker is lost may differ. Then all their readers must start over.
            "spark.sql.shuffle.orderIndependentChecksum.enabled",
            "true",
            "spark.sql.shuffle.orderIndependentChecksum.enableFullRetryOnMismatch",
            "true",
            // Or Spark finds the size of each file past the 32nd in a task of its own.
            "spark.sql.sources.parallelPartitionDiscovery.threshold",
            "2000",
            "spark.sql.sources.parallelPartitionDiscovery.parallelism",
            "100",
            PROGRESS_INTERVAL,
            "250ms");

    static {
        // From Java 25 on, Netty leaves Unsafe alone unless it is told otherwise, and Arrow cannot start without it.
        System.setProperty("org.sparkproject.io.netty.noUnsafe", "false");
    }

    private final Address address;
    private final Duration patience;
    private final SparkSession session;
    private final SparkSql sql;
    private volatile long busyAt = System.nanoTime();
    private volatile boolean closed;
    private boolean hasDuckDb;

    /** Ends a {@link #watch}. */
    interface Watch extends AutoCloseable {
        @Override
        void close();
    }

    private Connection(Address address, Duration patience, SparkSession session) {
        this.address = address;
        this.patience = patience;
        this.session = session;
        SETTINGS.forEach((name, value) -> session.conf().set(name, value));
        try (Watch ignored = watch()) {
            session.addArtifact(WorkerJar.coppice(), "coppice.jar");
            this.sql = new SparkSql(session);
        }
    }

    static Connection open(Address address, Duration patience) {
        SparkSession session = new SparkSession(
                address.client()
                        .userAgent("Coppice")
                        .allowArrowBatchChunking(false)
                        .retryPolicy(briefRetries())
                        .interceptor(deadlineForSettings(patience))
                        .build(),
                new AtomicLong());
        try {
            return new Connection(address, patience, session);
        } catch (Exception e) {
            session.client().shutdown();
            String why = String.valueOf(Throwables.getRootCause(e).getMessage());
            throw address.failure(
                    "cannot be reached: " + why.lines().findFirst().orElse(""), e);
        }
    }

    private static RetryPolicy briefRetries() {
        RetryPolicy usual = RetryPolicy.defaultPolicy();
        return new RetryPolicy(
                Option.apply(RETRIES),
                usual.initialBackoff(),
                usual.maxBackoff(),
                usual.backoffMultiplier(),
                usual.jitter(),
                usual.minJitterThreshold(),
                usual.canRetry(),
                usual.name(),
                false,
                Option.empty());
    }

    /** The client sets no deadlines. Reading a setting is always quick, so with one it serves as a ping. */
    private static ClientInterceptor deadlineForSettings(Duration patience) {
        return new ClientInterceptor() {
            @Override
            public <Q, A> ClientCall<Q, A> interceptCall(
                    MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
                boolean quick = List.of("Config", "ReleaseSession").contains(method.getBareMethodName());
                return next.newCall(
                        method, quick ? options.withDeadlineAfter(patience.toMillis(), MILLISECONDS) : options);
            }
        };
    }

    SparkSession session() {
        return session;
    }

    SparkSql sql() {
        return sql;
    }

    synchronized Connection withDuckDb() {
        if (!hasDuckDb) {
            session.addArtifact(WorkerJar.duckDb(), "duckdb.jar");
            hasDuckDb = true;
        }
        return this;
    }

    /** Asks the server. One that has restarted, or has let the session expire, does not count. */
    boolean answers() {
        try {
            if (!closed) {
                session.conf().get(PROGRESS_INTERVAL);
            }
        } catch (Exception e) {
            LOG.warn("Lost the session on Spark: {}", e.toString());
            closed = true;
            session.client().shutdown();
        }
        return !closed;
    }

    /** For as long as a call may block. Closing the connection of a server that has fallen silent ends the call. */
    Watch watch() {
        Future<?> pings = PINGS.scheduleWithFixedDelay(this::answers, PING_SECONDS, PING_SECONDS, SECONDS);
        return () -> pings.cancel(false);
    }

    /** Notes that some job's tasks are running, so that a job which waits behind them does not give up. */
    void noteBusy() {
        busyAt = System.nanoTime();
    }

    /** Spark itself would wait for a worker for ever. */
    void checkForWorkers(long waitingSince) {
        long now = System.nanoTime();
        if (Math.min(now - waitingSince, now - busyAt) > patience.toNanos()) {
            throw address.failure(
                    "has had no worker free for " + patience.toSeconds() + " seconds, and nothing was changed", null);
        }
    }

    /** Frees the session on the server too. */
    void release() {
        if (answers()) {
            session.close();
        }
    }
}
