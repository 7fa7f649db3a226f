package dev.coppice.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.engine.Execution;
import dev.coppice.sql.function.library.Casts;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbTest {
    private static final List<Type> ONE_INTEGER = List.of(ScalarType.INT64);

    @TempDir
    static Path folder;

    private static DataDirectory directory;
    private static DuckDb database;

    @BeforeAll
    static void start() {
        directory = DataDirectory.create(folder.resolve("it's [a] x=1"));
        database = new DuckDb(directory, 64_000_000);
    }

    @AfterAll
    static void stop() {
        database.close();
    }

    private static List<List<@Nullable Object>> query(String sql) {
        return database.query(sql, ONE_INTEGER, new Progress()).toList();
    }

    private static void execute(String sql) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static List<Expr.Literal> extremes() {
        List<Expr.Literal> values = new ArrayList<>();
        Map.ofEntries(
                        Map.entry(ScalarType.BOOL, "true|false"),
                        Map.entry(ScalarType.INT64, "0|-9223372036854775808|9223372036854775807"),
                        Map.entry(ScalarType.FLOAT64, "nan|inf|-inf|-0.0|4.9e-324|1.7976931348623157e308|0.1"),
                        Map.entry(ScalarType.NUMERIC, "0|-0.000000001|-" + "9".repeat(29) + ".999999999"),
                        Map.entry(ScalarType.BIGNUMERIC, "0|1e-38|-256e-38|128e-38|-5.7e38|5.7e38"),
                        Map.entry(ScalarType.STRING, "|'; --|a\0b|\\ $1 \u00a0\uD83D\uDE00 longer than twelve bytes"),
                        Map.entry(ScalarType.BYTES, "|\0\u00ff|longer than twelve bytes"),
                        Map.entry(ScalarType.DATE, "0001-01-01|9999-12-31"),
                        Map.entry(ScalarType.TIME, "00:00:00|23:59:59.999999"),
                        Map.entry(ScalarType.DATETIME, "0001-01-01 00:00:00|1969-12-31 23:59:59.999999"),
                        Map.entry(ScalarType.TIMESTAMP, "9999-12-31 23:59:59.999999"),
                        Map.entry(ScalarType.INTERVAL, "-10000-0 3660000 -87840000:0:0|0-1 -2 0:0:0.000003"),
                        Map.entry(ScalarType.JSON, "{\"a\":[1,null]}"))
                .forEach((type, texts) -> {
                    values.add(Expr.Literal.nullOf(type));
                    Arrays.stream(texts.split("\\|"))
                            .forEach(text -> values.add(new Expr.Literal(type, type.parse(text))));
                });
        return values;
    }

    private static @Nullable Object evaluate(Expr expr) {
        Rel plan = new Rel.Project(Rel.Values.ONE_ROW, List.of(Assignment.of("", expr)));
        return new DuckDbEngine(database)
                .run(plan, scan -> List.of(), new Progress())
                .toList()
                .get(0)
                .get(0);
    }

    @Test
    void everyValueSurvivesAsALiteralAndThroughJava() {
        for (Expr.Literal literal : extremes()) {
            assertThat(evaluate(literal)).as("%s", literal).isEqualTo(literal.value());
            Expr throughDuckDb = Functions.call("COALESCE", literal, literal);
            assertThat(evaluate(throughDuckDb)).as("%s", literal).isEqualTo(literal.value());
            StructType struct = StructType.of(
                    new StructType.Field("", new ArrayType(literal.type())), new StructType.Field("", StructType.of()));
            Object nested = Values.list(Values.list(literal.value(), null), List.of());
            Expr throughJava = Casts.asCall(new Expr.Cast(new Expr.Literal(struct, nested), struct, false));
            assertThat(evaluate(throughJava)).as("%s", literal).isEqualTo(nested);
        }
    }

    @Test
    void rowsStreamAndALateFailureIsNotTakenForTheirEnd() {
        String sql = "SELECT CASE WHEN i = 5000000 THEN fail('late') ELSE i END FROM range(1000000000000) t(i)";
        try (RowStream rows = database.query(sql, ONE_INTEGER, new Progress())) {
            assertThat(Objects.requireNonNull(rows.next()).columns().get(0)).isInstanceOf(Vector.Longs.class);
            assertThatThrownBy(() -> {
                        while (rows.next() != null) {}
                    })
                    .hasMessage("late");
        }
    }

    @Test
    void aFaultInTheGeneratedSqlIsNotBlamedOnTheQuery() {
        assertThatThrownBy(() -> query("SELECT no_such_column"))
                .isInstanceOfSatisfying(
                        CoppiceException.class, e -> assertThat(e.reason()).isEqualTo(Reason.INTERNAL_ERROR))
                .hasMessageContaining("Coppice failed unexpectedly");
    }

    @Test
    void stringsAreReadWhereverTheyLieAndLongOnesInSmallBatches() {
        String sql =
                "SELECT i, CASE WHEN i % 7 > 0 THEN repeat(i || '.', CASE WHEN i < 200 THEN 30000 ELSE i % 9 END) END"
                        + " FROM range(5000) t(i) ";
        int count = 0;
        try (RowStream rows = database.query(sql, List.of(ScalarType.INT64, ScalarType.STRING), new Progress())) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                assertThat(((Vector.Binaries) batch.columns().get(1)).data().length)
                        .isLessThanOrEqualTo(16 << 20);
                for (List<@Nullable Object> row : batch.rows()) {
                    int i = ((Long) Objects.requireNonNull(row.get(0))).intValue();
                    assertThat(row.get(1)).isEqualTo(i % 7 == 0 ? null : (i + ".").repeat(i < 200 ? 30000 : i % 9));
                    count++;
                }
            }
        }
        assertThat(count).isEqualTo(5000);
    }

    @Test
    void aStoppedQueryEndsAtOnceWithItsReason() throws InterruptedException {
        Progress progress = new Progress();
        CompletableFuture<?> running = CompletableFuture.runAsync(
                () -> database.query("SELECT max(i * 3) FROM range(1000000000000) t(i)", ONE_INTEGER, progress)
                        .toList());
        while (!(progress.fraction() > 0) && !running.isDone()) {
            Thread.sleep(5);
        }
        CoppiceException reason = new CoppiceException(Reason.STOPPED, "enough");
        progress.stop(reason);
        assertThatThrownBy(() -> running.get(5, TimeUnit.SECONDS)).hasCause(reason);
        assertThat(query("SELECT 1::BIGINT")).containsExactly(List.of(1L));
    }

    @Test
    void aQueryThatIsStoppedWhileItIsPlannedLeavesAtOnce() throws InterruptedException {
        String sum = String.join(" + ", Collections.nCopies(600, "i"));
        String sql = "SELECT " + String.join(" + ", "(" + sum + ")", "(" + sum + " + 1)")
                + " FROM range(1000000000000) t(i)";
        Progress progress = new Progress();
        CompletableFuture<?> running = CompletableFuture.runAsync(() -> database.query(sql, ONE_INTEGER, progress));
        while (progress.step().isEmpty()) {
            Thread.sleep(1);
        }
        Thread.sleep(100);
        CoppiceException reason = new CoppiceException(Reason.STOPPED, "enough");
        progress.stop(reason);
        assertThatThrownBy(() -> running.get(1, TimeUnit.SECONDS)).hasCause(reason);
    }

    @Test
    void itStaysInsideItsFoldersAndKeepsItsSettings() throws IOException {
        Path outside = Files.writeString(directory.catalog().resolve("secret.csv"), "1\n");
        assertThatThrownBy(() -> query("FROM read_csv(" + DuckDbText.path(outside) + ")"))
                .hasMessageStartingWith("Access Denied");
        assertThatThrownBy(() -> execute("SET enable_external_access = true")).hasMessageContaining("locked");
        assertThatThrownBy(() -> execute("SET max_temp_directory_size = '9GB'")).hasMessageContaining("locked");
    }

    @Test
    void footersDoNotPileUp() throws SQLException {
        Path folder = directory.tables().resolve("many");
        execute("COPY (SELECT i, i AS j, i AS k, i AS l, i AS m, i AS n, i AS o FROM range(500) t(i)) TO "
                + DuckDbText.string(folder.toString()) + " (FORMAT parquet, PARTITION_BY i)");
        String cached = "SELECT memory_usage_bytes FROM duckdb_memory() WHERE tag = 'OBJECT_CACHE'";
        List<Long> sizes = new ArrayList<>();
        for (int i = 0; i < FooterCache.STATEMENTS_PER_TRIM; i++) {
            String sql =
                    "SELECT j FROM read_parquet(" + DuckDbText.path(folder.resolve("i=" + i + "/data_0.parquet")) + ")";
            database.execute(
                            new Request(
                                    sql,
                                    ONE_INTEGER,
                                    ScannedTables.NONE,
                                    new Request.Mode(true, false, true, false, true),
                                    () -> {},
                                    () -> {}),
                            new Progress())
                    .toList();
            sizes.add((Long) query(cached).get(0).get(0));
        }
        assertThat(sizes.get(sizes.size() - 1)).isLessThan(Collections.max(sizes) / 2);
        assertThat(query("SELECT (current_setting('memory_limit') = '61.0 MiB')::BIGINT"))
                .containsExactly(List.of(1L));
    }

    @Test
    void workThatOutgrowsTheMemorySpills() {
        String sql = "SELECT count(*) FROM (SELECT DISTINCT repeat('x', 100) || i FROM range(1000000) t(i))";
        assertThat(query(sql)).containsExactly(List.of(1_000_000L));
        assertThat(directory.scratch()).isDirectoryContaining("glob:**/spill-*");
    }

    @Test
    void workThatOutgrowsTheDiskFailsAndTheNextQueryRuns() {
        try (DuckDb small = new DuckDb(DataDirectory.create(folder.resolve("small")), 64_000_000, 5_000_000)) {
            String sql = "SELECT count(*) FROM (SELECT DISTINCT repeat('x', 100) || i FROM range(10000000) t(i))";
            assertThatThrownBy(
                            () -> small.query(sql, ONE_INTEGER, new Progress()).toList())
                    .hasMessageStartingWith("Resources exceeded")
                    .hasMessageContaining("temporary disk space");
            assertThat(small.query("SELECT 1::BIGINT", ONE_INTEGER, new Progress())
                            .toList())
                    .containsExactly(List.of(1L));
        }
    }

    @Test
    void aFunctionsResultsKeepToTheMemoryLimit() {
        PlanColumn n = PlanColumn.fresh("n", ScalarType.INT64);
        Expr numbers = Functions.call("GENERATE_ARRAY", Expr.Literal.of(100_000), Expr.Literal.of(101_000));
        Rel rows = new Rel.Unnest(Rel.Values.ONE_ROW, numbers, n, null, Expr.Literal.TRUE, false);
        Expr text = Functions.call("REPEAT", Expr.Literal.of("x"), n);
        Expr series = Functions.call("GENERATE_ARRAY", Expr.Literal.of(1), n);
        for (Expr value : List.of(text, Functions.call("ARRAY_LENGTH", series))) {
            Rel plan = new Rel.Project(rows, List.of(Assignment.of("", value)));
            assertThatThrownBy(() -> new DuckDbEngine(database)
                            .run(plan, scan -> List.of(), new Progress())
                            .toList())
                    .hasMessageStartingWith(DuckDbErrors.outOfMemory().getMessage());
        }
    }

    @Test
    void newArgumentTypesLeaveNothingBehind() {
        Set<Integer> sizes = new HashSet<>();
        Expr value = Expr.Literal.of(1);
        for (int i = 0; i < 10; i++) {
            value = new Expr.MakeStruct(List.of(value), StructType.of(new StructType.Field("f" + i, value.type())));
            assertThat(evaluate(Functions.call("TO_JSON_STRING", value)))
                    .asString()
                    .startsWith("{\"f" + i + "\":");
            sizes.add(database.functions().size());
        }
        assertThat(sizes).hasSize(1);
    }

    @Test
    void aPathIsNoPattern() throws SQLException {
        Path file = directory.tables().resolve("a.parquet");
        execute("COPY (SELECT 7::BIGINT) TO " + DuckDbText.string(file.toString()));
        assertThat(query("FROM read_parquet(" + DuckDbText.path(file) + ", hive_partitioning = false)"))
                .containsExactly(List.of(7L));
    }

    @Test
    void failuresAreToldInOurOwnWords() throws IOException {
        Path damaged = Files.writeString(directory.tables().resolve("damaged.parquet"), "PAR1 not a footer PAR1");
        assertThatThrownBy(() -> query("FROM read_parquet(" + DuckDbText.path(damaged) + ")"))
                .hasMessage("Error while reading data: a file is missing or damaged");
        assertThatThrownBy(() -> query("SELECT len(list(i)) FROM range(1000000000) t(i)"))
                .hasMessageStartingWith(DuckDbErrors.outOfMemory().getMessage());
    }

    @Test
    void theProfileCountsEachStepsRows() {
        Execution execution = database.execute(
                Request.of("SELECT count(*) FROM range(1000) t(i) GROUP BY '\uD83D\uDE00' || i % 7", ONE_INTEGER),
                new Progress());
        assertThat(execution.toList()).hasSize(7);
        Execution.Step last = execution.profile().lastStep().orElseThrow();
        assertThat(last.name() + " " + last.rows()).isEqualTo("Aggregate 7");
        assertThat(last.inputs()).extracting(Execution.Step::rows).containsExactly(1000L);
    }

    @Test
    void aUnionGivesTheRowsOfAllItsInputs() {
        Execution execution =
                database.execute(Request.of("FROM range(3) UNION ALL FROM range(4)", ONE_INTEGER), new Progress());
        assertThat(execution.toList()).hasSize(7);
        Execution.Step last = execution.profile().lastStep().orElseThrow();
        assertThat(last.name() + " " + last.rows()).isEqualTo("Union 7");
    }

    @Test
    void aQueryThatReusesAResultGivesItsOwnRows() {
        String sql = "WITH a AS MATERIALIZED (FROM range(3)) FROM a UNION ALL FROM a";
        Execution execution = database.execute(Request.of(sql, ONE_INTEGER), new Progress());
        assertThat(execution.toList()).hasSize(6);
        Execution.Step last = execution.profile().lastStep().orElseThrow();
        assertThat(last.name() + " " + last.rows()).isEqualTo("With 6");
        assertThat(last.inputs().get(1).inputs())
                .extracting(Execution.Step::name)
                .containsExactly("Reuse", "Reuse");
    }
}
