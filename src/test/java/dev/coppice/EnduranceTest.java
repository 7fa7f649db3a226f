package dev.coppice;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Quantiles;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.coppice.model.DataDirectory;
import dev.coppice.testing.Folders;
import dev.coppice.testing.TestServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

/** Mixed statements over the API, with nothing allowed to grow without bound. {@code -Dendurance.queries} sets how many. */
class EnduranceTest {
    private static final int QUERIES = Integer.getInteger("endurance.queries", 600);
    private static final int STAGES = 10;

    private record Gauges(
            double medianMillis,
            long heap,
            long reserved,
            long nativeMemory,
            long openFiles,
            long catalog,
            long tables,
            long scratch) {}

    @Test
    void nothingGrowsWithoutBound() throws IOException {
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
        if (System.getProperty("endurance.queries") != null) {
            stages.forEach(System.out::println);
        }
        Gauges middle = stages.get(STAGES / 2);
        Gauges last = stages.get(STAGES - 1);
        assertThat(last.openFiles).isLessThan(middle.openFiles + 30);
        assertThat(last.heap).isLessThan(middle.heap + (64 << 20));
        assertThat(last.tables).isLessThan(middle.tables * 2);
        assertThat(last.catalog).isLessThan(512L << 20);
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
        long reserved = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getCommitted();
        return new Gauges(
                Quantiles.median().compute(millis),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                reserved,
                residentBytes() - reserved,
                openFiles,
                Folders.size(data.catalog()),
                Folders.size(data.tables()),
                Folders.size(data.scratch()));
    }

    /** The heap and native memory together, where the system tells. */
    private static long residentBytes() throws IOException {
        Path status = Path.of("/proc/self/status");
        return Files.exists(status)
                ? 1024
                        * Long.parseLong(
                                Files.readString(status).split("VmRSS:\\s*")[1].split(" ")[0])
                : 0;
    }
}
