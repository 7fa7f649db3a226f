package dev.coppice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.Progress;
import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.QueryRequest;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import dev.coppice.resource.ProjectService;
import dev.coppice.testing.ChildJvm;
import dev.coppice.testing.SeedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.unit.DataSize;

/** Seeds a data directory that is kept. */
class SeedTest {
    private static final String PEOPLE =
            "[{\"name\": \"zip\", \"type\": \"STRING\"},\n{\"name\": \"age\", \"type\": \"INT64\", \"mode\": \"REQUIRED\"}]";

    @TempDir
    private static Path shared;

    private static Warehouse unseeded;

    @TempDir
    private Path seed;

    @BeforeAll
    static void open() {
        unseeded = open(shared);
    }

    @AfterAll
    static void close() {
        unseeded.close();
    }

    private static Warehouse open(Path data) {
        return Warehouse.open(
                new Settings(
                        data,
                        DataSize.ofGigabytes(1),
                        DataSize.ofGigabytes(1),
                        null,
                        new Settings.Sample(0.0),
                        "",
                        "",
                        new Settings.Spark("", DataSize.ofBytes(0), false, Duration.ZERO),
                        false,
                        "",
                        false),
                Clock.systemUTC());
    }

    private static <T> T get(Warehouse warehouse, Class<T> part) {
        return warehouse.beans().stream()
                .filter(part::isInstance)
                .map(part::cast)
                .findFirst()
                .orElseThrow();
    }

    private static void run(Warehouse warehouse, String sql) {
        get(warehouse, Jobs.class)
                .query(JobOptions.of(User.ADMIN, ProjectService.FIRST), QueryRequest.of(sql))
                .join();
    }

    private static List<Path> tableFiles(Path data) throws IOException {
        try (Stream<Path> files = Files.walk(data.resolve("tables"))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void loadsFilesThenRunsScriptsOnce(@TempDir Path data) throws IOException {
        SeedFiles.write(
                seed,
                "README.md",
                "Not data",
                "test/d/.gitkeep",
                "",
                "test/d/people.csv~",
                "An editor's copy",
                "__MACOSX/test/._d",
                "",
                "test/d/people.csv",
                "age;zip\r\n30;10115\r\n",
                "test/d/people.schema.json",
                "\uFEFF" + PEOPLE,
                "test/d/nobody.csv",
                "",
                "test/d/nobody.schema.json",
                PEOPLE,
                "test/d/words.csv",
                "word,kind\nred,colour\n",
                "test/d/events.jsonl",
                "{\"at\": {\"x\": 1}}\n",
                "test/d/1.sql",
                "\uFEFFCREATE TABLE log AS SELECT 'a' AS steps",
                "2.sql",
                "UPDATE d.log SET steps = steps || 'b' WHERE TRUE",
                "test/3.sql",
                "UPDATE d.log SET steps = steps || 'c' WHERE TRUE");
        try (Warehouse warehouse = open(data)) {
            run(
                    warehouse,
                    "EXPORT DATA OPTIONS (uri = 'gs://b/*.parquet', format = 'PARQUET') AS "
                            + "SELECT [1, 2] AS ns, BIGNUMERIC '1e-38' AS tiny");
            Files.copy(data.resolve("buckets/b/000000000000.parquet"), seed.resolve("test/d/lists.parquet"));
            run(
                    warehouse,
                    "EXPORT DATA OPTIONS (uri = 'gs://b/*.avro', format = 'AVRO') AS SELECT DATE '2024-02-29' AS day");
            Files.copy(data.resolve("buckets/b/000000000000.avro"), seed.resolve("test/d/days.avro"));
            warehouse.seed(seed.toString(), new Progress());
            run(warehouse, "DROP TABLE test.d.nobody");
        }
        try (Warehouse warehouse = open(data)) {
            warehouse.seed(seed.toString(), new Progress());
            run(warehouse, """
                    ASSERT (SELECT zip = '10115' AND age = 30 FROM test.d.people);
                    ASSERT (SELECT tiny = BIGNUMERIC '1e-38' FROM test.d.lists);
                    ASSERT (SELECT day = DATE '2024-02-29' FROM test.d.days);
                    ASSERT (SELECT word = 'red' FROM test.d.words);
                    ASSERT (SELECT e.at.x = 1 FROM test.d.events e);
                    ASSERT (SELECT ns[1] = 2 FROM test.d.lists);
                    ASSERT (SELECT steps = 'abc' FROM test.d.log)""");
            assertThatThrownBy(() -> run(warehouse, "SELECT * FROM test.d.nobody"))
                    .hasMessageContaining("Not found");
            // One for each table. For each update, history keeps the old file and the list of changes.
            assertThat(tableFiles(data)).hasSize(6 + 2 * 2);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            p/d/people.csv     | zip,age~1,2~3,old~                        | people.csv.*line 3
            p/d/people.csv     | zip,years~1,2~                            | people.csv, line 1.*years
            p/d/people.csv     | zip~1~                                    | people.csv, line 1.*age
            p/d/t.jsonl        | {"a": 1}~{"a": ~                          | t.jsonl.*line 2
            p/d/t.parquet      | text                                      | t.parquet
            p/d/t.schema.json  | [~{"name": "a"},~{"name": "b", "type": "X"}] | t.schema.json, line 3
            p/d/t.schema.json  | [~{"name" "a"}]                           | t.schema.json, line 2
            p/d/t.schema.json  | [{"name": "a"}                            | t.schema.json, line 1
            p/d/t.schema.json  | {"a": "INT64"}                            | t.schema.json, line 1.*array of fields
            z.sql              | SELECT 1;~SELEC 2                         | z.sql, line 2
            z.sql              | DROP TABLE d.good;~~SELECT 1 / 0          | z.sql, line 3
            z.sql              | BEGIN TRANSACTION; DELETE d.good WHERE TRUE | z.sql.*COMMIT
            z.sql              | -- Alone~DROP TABLE d.missing             | z.sql, line 2
            p/d/people.csv     | zip,age~1,n/a~                            | line 2.*null_marker.*change the file
            p/d/good.json      | {"a": 1}                                  | good.json.*good.csv
            p/t.csv            | a~1                                       | t.csv.*PROJECT/DATASET/TABLE
            p/d/t.xlsx         | a                                         | t.xlsx.*PROJECT/DATASET/TABLE
            p/no-dashes/t.csv  | a~1                                       | no-dashes.*Invalid dataset ID
            """)
    void aBadFileIsNamedAndNothingIsLeft(String file, String text, String message) throws IOException {
        SeedFiles.write(
                seed, "p/d/good.csv", "a\n1\n", "p/d/people.schema.json", PEOPLE, file, text.replace('~', '\n'));
        assertThatThrownBy(() -> unseeded.seed(seed.toString(), new Progress()))
                .message()
                .containsPattern("(?i)" + message);
        assertThat(get(unseeded, Catalog.class).snapshot().exists(new ProjectId("p")))
                .isFalse();
        assertThat(tableFiles(shared)).isEmpty();
    }

    @Test
    void aKilledSeedLeavesTheDirectoryAsItWas(@TempDir Path data) throws Exception {
        try (Warehouse warehouse = open(data)) {
            run(warehouse, "CREATE SCHEMA mine; CREATE TABLE mine.t AS SELECT 1 AS n");
        }
        List<Path> before = tableFiles(data);
        Process server = startEndlessSeed(data, "--coppice.data-dir=" + data);
        server.destroyForcibly().waitFor();
        try (Warehouse warehouse = open(data)) {
            assertThat(tableFiles(data)).isEqualTo(before);
            Files.delete(seed.resolve("endless.sql"));
            warehouse.seed(seed.toString(), new Progress());
            run(warehouse, "ASSERT (SELECT n = 1 FROM mine.t); ASSERT (SELECT a = 1 FROM p.d.t)");
        }
    }

    @Test
    void anEphemeralServerThatIsStoppedInItsSeedLeavesNoDirectory(@TempDir Path temporary) throws Exception {
        Process server = startEndlessSeed(temporary, "--coppice.ephemeral");
        server.toHandle().destroy();
        server.waitFor();
        assertThat(temporary).isDirectoryNotContaining("glob:**/coppice-ephemeral-*");
    }

    /** Returns once the script has changed tables, which it shows by exporting a file. */
    private Process startEndlessSeed(Path folder, String setting) throws Exception {
        SeedFiles.write(seed, "p/d/t.csv", "a\n1\n", "endless.sql", """
                DROP SCHEMA IF EXISTS `my-project.mine` CASCADE;
                EXPORT DATA OPTIONS (uri = 'gs://begun/*.csv', format = 'CSV') AS SELECT 1;
                LOOP SELECT SUM(n) FROM UNNEST(GENERATE_ARRAY(1, 100000)) n WHERE RAND() < 1; END LOOP""");
        Process server = ChildJvm.start(
                List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + folder),
                Coppice.class,
                "--server.port=0",
                "--coppice.sample.scale=0",
                "--coppice.seed=" + seed,
                setting);
        while (!hasBegun(folder)) {
            assertThat(server.waitFor(50, TimeUnit.MILLISECONDS))
                    .as("it has exited")
                    .isFalse();
        }
        return server;
    }

    private static boolean hasBegun(Path folder) throws IOException {
        try (Stream<Path> inside = Files.list(folder)) {
            return Stream.concat(Stream.of(folder), inside)
                    .anyMatch(data -> Files.exists(data.resolve("buckets/begun")));
        }
    }
}
