package dev.coppice;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Quantiles;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.coppice.common.DataDirectory;
import dev.coppice.history.JobHistory;
import dev.coppice.testing.ChildJvm;
import dev.coppice.testing.Folders;
import dev.coppice.testing.Resident;
import dev.coppice.testing.TestServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Mixed statements over the API, in a JVM whose heap is fixed and resident, so that the rest of its memory can be told
 * apart. {@code -Dendurance.queries} sets how many.
 */
class EnduranceTest {
    private static final String PROPERTY = "endurance.queries";
    private static final int QUERIES = Integer.getInteger(PROPERTY, 600);
    private static final int STAGES = 10;
    private static final int HEAP_MEGABYTES = 384;

    /** History is full, and compiling has died down, by this many. */
    private static final int SETTLED = 60_000;

    /** Sizes are in megabytes, but for the tables'. */
    private record Gauges(
            double medianMillis,
            long heap,
            long nativeMemory,
            long openFiles,
            long catalog,
            long tables,
            long scratch) {}

    @Test
    void nothingGrowsWithoutBound(@TempDir Path folder) throws IOException, InterruptedException {
        Process process = ChildJvm.start(
                List.of(
                        "-Xms" + HEAP_MEGABYTES + "m",
                        "-Xmx" + HEAP_MEGABYTES + "m",
                        "-XX:+AlwaysPreTouch",
                        "-Djava.io.tmpdir=" + folder,
                        "-D" + PROPERTY + "=" + QUERIES),
                EnduranceTest.class);
        List<String> output = process.inputReader(StandardCharsets.UTF_8)
                .lines()
                .peek(System.getProperty(PROPERTY) == null ? line -> {} : System.out::println)
                .toList();
        assertThat(process.waitFor()).as(String.join("\n", output)).isZero();
    }

    public static void main(String[] arguments) throws IOException {
        List<Gauges> stages = new ArrayList<>();
        try (TestServer server = new TestServer()) {
            server.query("""
                    CREATE SCHEMA d;
                    CREATE TABLE d.events PARTITION BY day CLUSTER BY k AS
                    SELECT DATE_FROM_UNIX_DATE(MOD(n, 20)) AS day, MOD(n, 997) AS k, CAST(n AS STRING) AS s FROM UNNEST(GENERATE_ARRAY(1, 100000)) AS n;
                    CREATE TABLE d.counter AS SELECT 0 AS n""").ok();
            Random random = new Random(9);
            for (int stage = 0; stage < STAGES; stage++) {
                stages.add(measure(
                        server,
                        DoubleStream.generate(() -> time(server, random))
                                .limit(QUERIES / STAGES)
                                .toArray()));
                System.out.println(stages.get(stage));
            }
        }
        checkBounds(stages);
        if (QUERIES * 6 / STAGES >= SETTLED) {
            checkFlat(stages.subList(5, STAGES));
        }
    }

    private static void checkBounds(List<Gauges> stages) {
        Gauges first = stages.get(0);
        long jobs = Math.min(QUERIES, JobHistory.MAX_JOBS);
        assertThat(stages).allSatisfy(stage -> {
            assertThat(stage.openFiles).isLessThan(first.openFiles + 30);
            assertThat(stage.heap).isLessThan(160);
            assertThat(stage.nativeMemory).isLessThan(500);
            assertThat(stage.tables).isLessThan(first.tables * 2);
            assertThat(stage.scratch).isLessThan(64);
            assertThat(stage.catalog).isLessThan(16 + jobs * 4 / 1024);
        });
    }

    /** Other work on the machine can only add to latency, so the best stages are compared. */
    private static void checkFlat(List<Gauges> settled) {
        Gauges first = settled.get(0);
        Gauges last = settled.get(settled.size() - 1);
        assertThat(last.heap).isLessThan(first.heap + 16);
        assertThat(last.nativeMemory).isLessThan(first.nativeMemory + 32);
        assertThat(last.catalog).isLessThan(Math.max(first.catalog, settled.get(1).catalog) * 5 / 4);
        assertThat(bestMillis(settled.subList(2, settled.size()))).isLessThan(bestMillis(settled.subList(0, 2)) * 1.5);
    }

    private static double bestMillis(List<Gauges> stages) {
        return stages.stream().mapToDouble(Gauges::medianMillis).min().orElseThrow();
    }

    private static double time(TestServer server, Random random) {
        int n = random.nextInt(1_000_000);
        int kind = random.nextInt(100);
        String sql = statement(kind, n);
        long start = System.nanoTime();
        TestServer.Reply reply = server.query(sql);
        double millis = (System.nanoTime() - start) / 1e6;
        assertThat(reply.reason()).as(sql).isEqualTo(kind < 6 ? "invalidQuery" : "");
        return millis;
    }

    private static String statement(int kind, int n) {
        if (kind >= 50) {
            return "SELECT s FROM d.events WHERE day = DATE_FROM_UNIX_DATE(%d) AND k = %d LIMIT %d"
                    .formatted(n % 20, n % 997, n);
        }
        if (kind >= 25) {
            return kind % 2 == 0 ? "SELECT 1" : "SELECT FORMAT('%%d', %d), TO_JSON_STRING([%1$d])".formatted(n);
        }
        if (kind >= 12) {
            return "SELECT day, COUNT(*) FROM d.events, d.counter WHERE k BETWEEN %d AND %1$d + 9 AND n < %d GROUP BY day"
                    .formatted(n % 997, n);
        }
        return switch (kind) {
            case 0, 1, 2 -> "SELECT missing" + n + " FROM d.events";
            case 3, 4, 5 -> "SELECT " + n + " / (k - k) FROM d.events WHERE k = 1";
            case 6, 7 -> "UPDATE d.counter SET n = n + 1 WHERE TRUE";
            case 8 -> "CREATE OR REPLACE TABLE d.copy AS SELECT * FROM d.events WHERE k = " + n % 997;
            case 9 -> "CREATE TEMP TABLE t AS SELECT " + n + " AS a; SELECT * FROM t";
            default -> "SELECT * FROM d.events WHERE k < 5 AND s != '" + n + "'";
        };
    }

    private static Gauges measure(TestServer server, double[] millis) throws IOException {
        System.gc();
        DataDirectory data = server.get(DataDirectory.class);
        long openFiles = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getOpenFileDescriptorCount()
                : 0;
        return new Gauges(
                Quantiles.median().compute(millis),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
                Math.max(0, (Resident.kilobytes() >> 10) - HEAP_MEGABYTES),
                openFiles,
                Folders.size(data.catalog()) >> 20,
                Folders.size(data.tables()),
                Folders.size(data.scratch()) >> 20);
    }
}
