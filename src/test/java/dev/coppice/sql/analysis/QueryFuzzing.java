package dev.coppice.sql.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.editor.Completion;
import dev.coppice.sql.editor.PastedText;
import dev.coppice.sql.editor.SqlFormatter;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.testing.SqlCase;
import dev.coppice.testing.SqlCorpus;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Fuzzes queries from the parser to their rows, and the editor's helpers, with Jazzer, starting from the SQL tests. It runs only when
 * named: {@code ./mvnw test -Dtest=QueryFuzzing -Dfuzz.seconds=1800}. Jazzer's log, and each input that failed, are left
 * in {@code target/fuzz}.
 */
public class QueryFuzzing {
    private static final Path FOLDER = Path.of("target/fuzz");
    private static final String TABLES = """
            CREATE TABLE t CLUSTER BY x AS SELECT x, MOD(x, 2) odd, IF(x < 3, 'low', NULL) band FROM UNNEST([1, 2, 3, NULL]) x;
            CREATE TABLE l AS SELECT x AS k, band AS x FROM d.t;
            CREATE TABLE r AS SELECT x + 1 AS k, band AS y FROM t;
            CREATE TABLE people AS SELECT x AS id, band AS name, x * 20 AS age FROM t;
            CREATE TABLE sales AS SELECT band AS region, 'tea' AS item, 2020 + x AS year, odd AS n FROM t;
            CREATE TABLE wide AS SELECT band AS item, x AS q1, odd AS q2, 0 AS q3, -x AS q4 FROM t;
            CREATE TABLE staff AS SELECT CAST(x AS STRING) AS name, CAST(x - 1 AS STRING) AS boss, x AS pay FROM t;
            CREATE TABLE orders PARTITION BY placed AS SELECT x AS id, band AS customer, DATE '2024-01-01' + x AS placed,
              NUMERIC '1.5' * x AS amount, 'open' AS status, 'a|b' AS tags, '{"a": 1}' AS detail,
              [STRUCT(band AS item, x AS n)] AS lines FROM t;
            CREATE FUNCTION pair(x ANY TYPE) AS ([x, x]);
            CREATE FUNCTION larger(x ANY TYPE) AS ((SELECT COUNT(*) FROM d.people WHERE age > x))""";
    private static final Environment NAMES = new FixedEnvironment().withTable("t", "x INT64, odd INT64, band STRING");

    private static TestWarehouse warehouse;

    @Test
    void findsNothing() throws IOException, InterruptedException {
        Path seeds = Files.createDirectories(FOLDER.resolve("inputs"));
        int count = 0;
        for (SqlCase each : Iterables.concat(SqlCorpus.files(""))) {
            Files.writeString(seeds.resolve(count++ + ".sql"), each.sql());
        }
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + QueryFuzzing.class.getName(),
                        "--instrumentation_includes=dev.coppice.**",
                        "--keep_going=0",
                        "--reproducer_path=" + FOLDER,
                        "-artifact_prefix=" + FOLDER + "/",
                        "-max_total_time=" + Integer.getInteger("fuzz.seconds", 60),
                        "-timeout=60",
                        "-print_final_stats=1",
                        seeds.toString())
                .redirectErrorStream(true)
                .redirectOutput(FOLDER.resolve("log").toFile())
                .start();
        assertThat(jazzer.waitFor()).isZero();
        assertThat(Files.readAllLines(FOLDER.resolve("log"), StandardCharsets.ISO_8859_1))
                .noneMatch(line -> line.startsWith("== Java Exception"));
    }

    /** Instrumenting classes as they load is slow, and would count against the first input's time. */
    public static void fuzzerInitialize() {
        warehouse = TestWarehouse.fresh();
        warehouse.run(TABLES);
        fuzzerTestOneInput("SELECT UPPER(band), SUM(x) FROM t GROUP BY 1".getBytes(StandardCharsets.UTF_8));
    }

    /** Jazzer calls this with each input. Anything that it throws is a finding. */
    public static void fuzzerTestOneInput(byte[] input) {
        String sql = new String(input, StandardCharsets.UTF_8);
        PastedText.mend(sql);
        Completion.at(sql, sql.length() * 2 / 3, NAMES, path -> List.of());
        try {
            SqlFormatter.format(sql);
            // Other statements would change the tables under the next input.
            SqlParser.query(sql);
            warehouse.runBriefly(sql);
        } catch (CoppiceException e) {
            assertThat(e.reason()).isNotEqualTo(Reason.INTERNAL_ERROR);
        }
    }
}
