package dev.coppice.sql.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.editor.Completion;
import dev.coppice.sql.editor.PastedText;
import dev.coppice.sql.editor.SqlFormatter;
import dev.coppice.testing.SqlCase;
import dev.coppice.testing.SqlCorpus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Fuzzes the parser, the analyzer and the editor's helpers with Jazzer, starting from the SQL tests. It runs only when
 * named: {@code ./mvnw test -Dtest=QueryFuzzing -Dfuzz.seconds=1800}. Jazzer's log, and each input that failed, are left
 * in {@code target/fuzz}.
 */
public class QueryFuzzing {
    private static final Path FOLDER = Path.of("target/fuzz");
    private static final Environment TABLES = new FixedEnvironment()
            .withTable("t", "x INT64, odd INT64, band STRING")
            .withTable("l", "k INT64, x STRING")
            .withTable("r", "k INT64, y STRING")
            .withTable("people", "id INT64, name STRING, age INT64")
            .withTable("sales", "region STRING, item STRING, year INT64, n INT64")
            .withTable("wide", "item STRING, q1 INT64, q2 INT64, q3 INT64, q4 INT64")
            .withTable("staff", "name STRING, boss STRING, pay INT64")
            .withTable(
                    "orders",
                    "id INT64, customer STRING, placed DATE, amount NUMERIC, status STRING, tags STRING, "
                            + "detail STRING, lines ARRAY<STRUCT<item STRING, n INT64>>")
            .withFunction("pair", "[x, x]")
            .withFunction("larger", "(SELECT COUNT(*) FROM people WHERE age > x)");

    @Test
    void findsNothing() throws IOException, InterruptedException {
        Path seeds = Files.createDirectories(FOLDER.resolve("inputs"));
        int count = 0;
        for (SqlCase each : Iterables.concat(SqlCorpus.files(""))) {
            Files.writeString(seeds.resolve(count++ + ".sql"), each.sql());
        }
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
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
        fuzzerTestOneInput("SELECT UPPER(band), SUM(x) FROM t GROUP BY 1".getBytes(StandardCharsets.UTF_8));
    }

    /** Jazzer calls this with each input. Anything that it throws is a finding. */
    public static void fuzzerTestOneInput(byte[] input) {
        String sql = new String(input, StandardCharsets.UTF_8);
        PastedText.mend(sql);
        Completion.at(sql, sql.length() * 2 / 3, TABLES, path -> List.of());
        try {
            SqlFormatter.format(sql);
            new QueryAnalyzer(TABLES).query(sql);
        } catch (CoppiceException e) {
            assertThat(e.reason()).isNotEqualTo(Reason.INTERNAL_ERROR);
        }
    }
}
