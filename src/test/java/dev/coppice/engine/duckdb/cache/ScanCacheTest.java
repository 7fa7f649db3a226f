package dev.coppice.engine.duckdb.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.id.TableId;
import dev.coppice.engine.Execution;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.metadata.User;
import dev.coppice.storage.Storage;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScanCacheTest {
    private static final TestWarehouse WAREHOUSE = new TestWarehouse(0);
    private static final String SUM = "SELECT SUM(id) FROM t";

    /** Ids from 1 to 40,000, in 8 partitions of 32 blocks. A block of text that is no number has a kind to itself. */
    @BeforeEach
    void create() {
        WAREHOUSE.reset();
        cache().sweep();
        WAREHOUSE.run("""
                CREATE TABLE t PARTITION BY RANGE_BUCKET(part, GENERATE_ARRAY(0, 8, 1)) CLUSTER BY kind AS
                SELECT id, MOD(id, 8) AS part, DIV(id - 1, 10000) AS kind, IF(id > 30000, 'x', CAST(id AS STRING)) AS text,
                  [STRUCT(id AS a, TIMESTAMP_SECONDS(id) AS b)] AS list
                FROM UNNEST(GENERATE_ARRAY(1, 40000)) AS id""");
    }

    @AfterAll
    static void close() {
        WAREHOUSE.close();
    }

    private static ScanCache cache() {
        return WAREHOUSE.get(ScanCache.class);
    }

    private static void fill() {
        cache().fill(WAREHOUSE.table("t"));
    }

    /** Filling an empty table waits for the work before it. */
    private static void awaitFilling() {
        WAREHOUSE.run("CREATE TABLE IF NOT EXISTS nothing (a INT64)");
        cache().fill(WAREHOUSE.table("nothing"));
    }

    private static Answer run(String sql) {
        return WAREHOUSE.run(User.ADMIN, TestWarehouse.request(sql).withCache(false));
    }

    private static boolean wasCached(Answer answer) {
        return answer.report().placement().reason().contains("scan cache");
    }

    private static Answer cached(String sql) {
        Answer answer = run(sql);
        assertThat(wasCached(answer)).as(sql).isTrue();
        return answer;
    }

    private static List<File> files() {
        return List.of(Objects.requireNonNullElse(
                WAREHOUSE.get(DataDirectory.class).cache().toFile().listFiles(), new File[0]));
    }

    @Test
    void changesNoRowOrFigure() {
        List<String> queries = List.of(
                SUM,
                "SELECT * FROM t WHERE kind = 1 AND part IN (1, 2, 6) ORDER BY id",
                "SELECT id FROM t WHERE part != 3 AND MOD(id, 1000) = 1",
                "SELECT COUNT(*) FROM t WHERE kind != 2 AND id > 5",
                "SELECT SUM(e.a), MAX(e.b) FROM t, t.list AS e WHERE kind IN (0, 1, 3)",
                "SELECT id FROM t LIMIT 5 OFFSET 7000");
        List<Answer> before = queries.stream().map(ScanCacheTest::run).toList();
        fill();
        for (int i = 0; i < queries.size(); i++) {
            Answer after = cached(queries.get(i));
            assertThat(wasCached(before.get(i))).isFalse();
            assertThat(after.rows()).isEqualTo(before.get(i).rows());
            assertThat(after.figures()).isEqualTo(before.get(i).figures());
        }
    }

    @Test
    void aDeletedRowFailsNoQuery() {
        WAREHOUSE.run("UPDATE t SET text = IF(part = 3, 'secret', '1') WHERE true");
        fill();
        WAREHOUSE.run("DELETE t WHERE part = 3");
        assertThat(run("SELECT COUNT(*) FROM (SELECT PARSE_NUMERIC(text) AS n FROM t) WHERE n > 0")
                        .value())
                .isEqualTo(35_000L);
        assertThatThrownBy(() -> run("SELECT SUM(1 / (id - 9)) FROM t")).hasMessageContaining("division by zero");
        cached(SUM);
    }

    @Test
    void aSummaryIsWrittenFromItAndACopyIsNot() {
        fill();
        cached("CREATE TABLE sums AS SELECT kind, SUM(id) AS total FROM t GROUP BY kind");
        assertThat(run("SELECT SUM(total) FROM sums").value()).isEqualTo(800_020_000L);
        assertThat(wasCached(run("CREATE TABLE copy AS SELECT * FROM t"))).isFalse();
    }

    @Test
    void aFilterThatCanFailSeesNoRowThatWasSkipped() {
        fill();
        for (String number : List.of("CAST(text AS INT64)", "PARSE_NUMERIC(text)", "CAST(text AS BIGNUMERIC)")) {
            assertThat(run("SELECT SUM(id) FROM t WHERE " + number + " > 0 AND kind = 0")
                            .value())
                    .isEqualTo(50_005_000L);
        }
    }

    @Test
    void servesWhatIsLeftAfterChanges() {
        fill();
        WAREHOUSE.run("DELETE t WHERE part = 2");
        WAREHOUSE.run("UPDATE t SET id = 0 WHERE id = 4");
        WAREHOUSE.run("INSERT t (id, part) VALUES (7, 0)");
        long ofPartTwo = 5000L * (2 + 39_994) / 2;
        assertThat(cached(SUM).value()).isEqualTo(800_020_000L - ofPartTwo - 4 + 7);

        WAREHOUSE.run("ALTER TABLE t ADD COLUMN more INT64");
        WAREHOUSE.run("ALTER TABLE t RENAME COLUMN id TO number");
        assertThat(cached("SELECT SUM(number), SUM(more) FROM t WHERE part = 1").lines())
                .containsExactly("99985000 | NULL");
    }

    @Test
    void keepsTheOrderOfRowsThatNothingSorts() {
        WAREHOUSE.run("INSERT t (id, part) VALUES (1000, 7)");
        fill();
        WAREHOUSE.run("INSERT t (id, part) VALUES (2000, 3)");
        String sql = "SELECT part FROM t WHERE MOD(id, 1000) < 8";
        assertThat(run(sql).lines()).isSorted();
    }

    @Test
    void deletedRowsLeaveIt() {
        fill();
        WAREHOUSE.run("DELETE t WHERE id = 1");
        cache().sweep();
        assertThat(files()).hasSize(1);
        WAREHOUSE.clock().advance(Duration.ofMinutes(11));
        cache().sweep();
        assertThat(files()).isEmpty();

        fill();
        WAREHOUSE.run("DROP TABLE t");
        cache().sweep();
        assertThat(files()).isEmpty();
    }

    @Test
    void aLargeTableIsCachedAfterItsSecondReadAndStaysSoOverARestart() {
        WAREHOUSE.run("CREATE TABLE large AS SELECT id FROM UNNEST(GENERATE_ARRAY(1, 140000)) AS id");
        String sum = "SELECT SUM(id) FROM large";
        run(sum);
        awaitFilling();
        assertThat(files()).isEmpty();
        run(sum);
        awaitFilling();
        assertThat(cached(sum).value()).isEqualTo(9_800_070_000L);

        WAREHOUSE.restart();
        awaitFilling();
        assertThat(cached(sum).value()).isEqualTo(9_800_070_000L);
    }

    @Test
    void columnsThatNobodyReadsLeaveRoomForOneThatIsReadLater() {
        String unread = IntStream.range(0, 300)
                .mapToObj(i -> "CAST(NULL AS BOOL) AS c" + i)
                .collect(Collectors.joining(", "));
        WAREHOUSE.run("CREATE TABLE wide AS SELECT id, -id AS later, " + unread
                + " FROM UNNEST(GENERATE_ARRAY(1, 140000)) AS id");
        for (String sum : List.of("SELECT SUM(id) FROM wide", "SELECT -SUM(later) FROM wide")) {
            Stream.of(sum, sum).forEach(ScanCacheTest::run);
            awaitFilling();
            assertThat(cached(sum).value()).isEqualTo(9_800_070_000L);
        }
    }

    @Test
    void aFileThatComesOutLargerThanTheCacheIsNotKept() {
        WAREHOUSE.run("CREATE TABLE u AS SELECT 5 AS id");
        try (ScanCache tiny = cacheOn(WAREHOUSE.get(DuckDb.class), 100_000)) {
            assertThatThrownBy(() -> tiny.fill(WAREHOUSE.table("u"))).hasMessageContaining("no room");
        }
        assertThat(files()).isEmpty();
    }

    @Test
    void aSmallEngineCachesOnlyTheColumnsThatItsShareOfMemoryCanWrite() {
        WAREHOUSE.run("CREATE TABLE u AS SELECT 5 AS id, REPEAT('x', 500) AS text");
        try (DuckDb small = new DuckDb(WAREHOUSE.get(DataDirectory.class), 48 << 20);
                ScanCache cache = cacheOn(small, 1 << 30)) {
            cache.fill(WAREHOUSE.table("u"));
        }
        WAREHOUSE.restart();
        awaitFilling();
        assertThat(cached("SELECT SUM(id) FROM u").value()).isEqualTo(5L);
        assertThat(wasCached(run("SELECT SUM(LENGTH(text)) FROM u"))).isFalse();
    }

    private static ScanCache cacheOn(DuckDb engine, long capacity) {
        return new ScanCache(
                engine, WAREHOUSE.get(Storage.class), WAREHOUSE.get(Catalog.class), WAREHOUSE.clock(), capacity);
    }

    @Test
    void aSmallTableIsLeftAlone() {
        Stream.generate(() -> SUM).limit(5).forEach(ScanCacheTest::run);
        awaitFilling();
        assertThat(files()).isEmpty();
    }

    @Test
    void aSmallTableIsCachedWhereItIsJoinedToACachedOne() {
        WAREHOUSE.run("CREATE TABLE u AS SELECT 5 AS id");
        fill();
        String join = "SELECT SUM(t.id) FROM t JOIN u USING (id)";
        Stream.of(join, join).forEach(ScanCacheTest::run);
        awaitFilling();
        assertThat(cached("SELECT SUM(id) FROM u").value()).isEqualTo(5L);
    }

    @Test
    void aDamagedFileIsDroppedAndTheQueryReadsParquet() throws IOException {
        fill();
        WAREHOUSE.restart();
        awaitFilling();
        try (RandomAccessFile file = new RandomAccessFile(files().get(0), "rw")) {
            for (long place = 20_000; place < file.length(); place += 100_000) {
                file.seek(place);
                file.writeLong(place);
            }
        }
        Answer answer = run(SUM);
        assertThat(answer.value()).isEqualTo(800_020_000L);
        assertThat(wasCached(answer)).isFalse();
        cache().sweep();
        assertThat(files()).isEmpty();
    }

    @Test
    void whatItCannotOpenIsDeleted() throws IOException {
        fill();
        File file = files().get(0);
        Files.writeString(file.toPath().resolveSibling("other.duckdb"), "no database");
        WAREHOUSE.restart();
        awaitFilling();
        assertThat(files()).containsExactly(file);
    }

    @Test
    void itDoesNotHideALostFile() throws IOException {
        fill();
        Files.delete(WAREHOUSE
                .get(DataDirectory.class)
                .tables()
                .resolve(WAREHOUSE.table("t").files().list().get(0).path()));
        assertThatThrownBy(() -> run(SUM)).hasMessageContaining("cannot be read");
    }

    @Test
    void theStepsNameTheTables() {
        WAREHOUSE.run("CREATE TABLE u AS SELECT 5 AS id UNION ALL SELECT 30000");
        fill();
        Answer answer = cached("SELECT SUM(t.kind) FROM t JOIN u USING (id)");
        assertThat(tablesIn(answer.outcome().profile().lastStep().orElseThrow()))
                .containsExactlyInAnyOrder("t", "u");
    }

    private static Stream<String> tablesIn(Execution.Step step) {
        return Stream.concat(
                step.tables().stream().map(TableId::table),
                step.inputs().stream().flatMap(ScanCacheTest::tablesIn));
    }
}
