package dev.coppice.engine.spark;

import dev.coppice.testing.LoopbackCluster;
import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestWarehouse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.spark.sql.SparkSession;

/**
 * The real cluster that all tests share. It starts when first asked for and stops with the JVM. To keep one running
 * between runs, start it with the script and pass its folder as {@code -Dspark.cluster}.
 */
public final class TestCluster {
    private static final Deque<Runnable> ENDINGS = new ArrayDeque<>();

    private static LoopbackCluster cluster;
    private static TestWarehouse warehouse;
    private static TestServer server;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> ENDINGS.forEach(Runnable::run)));
    }

    private TestCluster() {}

    static synchronized LoopbackCluster get() {
        if (cluster == null) {
            String kept = System.getProperty("spark.cluster");
            cluster = kept == null ? LoopbackCluster.forTests() : LoopbackCluster.in(Path.of(kept));
            if (kept == null) {
                ENDINGS.push(cluster::close);
            }
        }
        return cluster;
    }

    public static String remote() {
        return get().remote();
    }

    /** The warehouse that tests share, which prefers Spark, with only an empty {@code d}. Do not close it. */
    public static synchronized TestWarehouse warehouse() {
        if (warehouse == null) {
            warehouse = new TestWarehouse(0, TestWarehouse.preferring(remote()));
            ENDINGS.push(warehouse::close);
        }
        warehouse.reset();
        return warehouse;
    }

    /** The server that tests share, with a sample. It sends Spark the jobs that read over 1 MB. Do not close it. */
    static synchronized TestServer server() {
        if (server == null) {
            server = new TestServer(
                    "--coppice.spark.remote=" + remote(),
                    "--coppice.spark.threshold=1MB",
                    "--coppice.sample.scale=0.05");
            ENDINGS.push(server::close);
        }
        return server;
    }

    /** A new session, whose workers have the product's classes and the tests'. */
    public static SparkSession session() {
        return Connection.open(new Address(remote()), Duration.ofMinutes(5)).session();
    }
}
