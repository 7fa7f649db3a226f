package dev.coppice.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.Lease;
import dev.coppice.catalog.commit.UpdateMetadata;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.engine.Engine;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.ErasureService;
import dev.coppice.session.OpenTransactions;
import dev.coppice.storage.Storage;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MaintenanceTest {
    private static TestWarehouse warehouse;

    @BeforeAll
    static void open() {
        warehouse = new TestWarehouse(0);
    }

    @AfterAll
    static void close() {
        warehouse.close();
    }

    private static void settle() {
        warehouse.clock().advance(Maintenance.QUIET);
        warehouse.get(Maintenance.class).catchUp();
    }

    private static List<DataFile> files(String table) {
        return warehouse.table(table).files().list();
    }

    private static Path pathOf(DataFile file) {
        return warehouse.get(DataDirectory.class).tables().resolve(file.path());
    }

    /** Rows whose keys are spread over the whole range, whichever numbers they have. */
    private static String rows(int first, int last) {
        return " SELECT MOD(n * 7919, 10007) AS key, n FROM UNNEST(GENERATE_ARRAY(" + first + ", " + last + ")) n";
    }

    @Test
    void afterManySmallInsertsAPointQueryCostsAboutWhatAFreshCopyDoes() {
        warehouse.run("CREATE TABLE grown CLUSTER BY key AS" + rows(1, 1000));
        for (int insert = 0; insert < 500; insert++) {
            warehouse.run("INSERT grown" + rows(1001 + insert * 10, 1010 + insert * 10));
            if (insert % 97 == 0) {
                settle();
            }
        }
        settle();
        warehouse.run("CREATE TABLE fresh CLUSTER BY key AS SELECT * FROM grown");

        assertThat(warehouse.run("SELECT COUNT(*), SUM(n) FROM grown").lines()).containsExactly("6000 | 18003000");
        assertThat(pointBytes("grown")).isLessThanOrEqualTo(pointBytes("fresh") * 3 / 2);
    }

    private static long pointBytes(String table) {
        return warehouse
                .run("SELECT n FROM " + table + " WHERE key = 5000")
                .figures()
                .bytesProcessed();
    }

    @Test
    void itKeepsTheVersionTheCacheAndTheClockAndLeavesTheOldFilesToHistory() {
        warehouse.run("CREATE TABLE kept CLUSTER BY key AS" + rows(1, 10) + "; INSERT kept" + rows(11, 20));
        warehouse.run("SELECT SUM(n) FROM kept");
        Table before = warehouse.table("kept");

        settle();

        Table after = warehouse.table("kept");
        assertThat(after.withFiles(before.files())).isEqualTo(before);
        assertThat(files("kept"))
                .map(DataFile::written)
                .containsExactly(before.files().partitions().get(0).written());
        assertThat(warehouse.run("SELECT SUM(n) FROM kept").figures().bytesProcessed())
                .isZero();
        warehouse.get(ErasureService.class).eraseHistory(User.ADMIN, after.id());
        assertThat(before.files().list()).noneMatch(file -> Files.exists(pathOf(file)));
    }

    @Test
    void aSmallInsertDoesNotRewriteALargePartition() {
        warehouse.run("CREATE TABLE large CLUSTER BY key AS" + rows(1, 5000));
        DataFile large = files("large").get(0);
        warehouse.run("INSERT large" + rows(1, 5) + "; INSERT large" + rows(6, 10));

        settle();

        assertThat(files("large")).hasSize(2).startsWith(large);
    }

    @Test
    void aNewClusteringReachesOldRowsInEveryPartition() {
        warehouse.run(
                "CREATE TABLE changed PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 9000, 3000)) AS" + rows(0, 8999));
        long before = pointBytes("changed");
        Catalog catalog = warehouse.get(Catalog.class);
        Table plain = catalog.snapshot().table(TestWarehouse.DATASET.table("changed"));
        catalog.commit(new UpdateMetadata(plain, plain.withLayout(plain.layout().withClustering(List.of(1)))));

        settle();

        assertThat(files("changed")).hasSize(3).allMatch(file -> file.sortedBy().equals(List.of(1)));
        assertThat(pointBytes("changed")).isLessThan(before / 10);
    }

    @Test
    void mergingAPlainTableChangesNeitherItsOrderNorColumnsThatWereAddedSince() {
        warehouse.run("""
                CREATE TABLE plain (n INT64) PARTITION BY _PARTITIONDATE;
                INSERT plain (_PARTITIONTIME, n) VALUES ('2020-01-01', 3);
                INSERT plain (_PARTITIONTIME, n) VALUES ('2020-01-01', 1);
                ALTER TABLE plain ADD COLUMN a ARRAY<INT64>;

                INSERT plain (_PARTITIONTIME, n, a) VALUES ('2020-01-01', 4, [1]);
                INSERT plain (_PARTITIONTIME, n) VALUES ('2020-01-01', 2);""");
        String query = "SELECT n, a IS NULL, _PARTITIONDATE AS day FROM plain";
        List<String> before = warehouse.run(query).lines();

        settle();

        assertThat(files("plain")).hasSize(1);
        assertThat(warehouse.run(query + " -- not from the cache").lines()).isEqualTo(before);
    }

    @Test
    void workThatAUserOvertakesIsThrownAway() {
        warehouse.run("CREATE TABLE raced CLUSTER BY key AS" + rows(1, 10) + "; INSERT raced" + rows(11, 20));
        Catalog catalog = warehouse.get(Catalog.class);
        try (Lease lease = catalog.lease()) {
            Table read = lease.snapshot().table(TestWarehouse.DATASET.table("raced"));
            warehouse.run("DELETE raced WHERE n = 20");
            List<DataFile> users = files("raced");

            new Reclusterer(catalog, warehouse.get(Storage.class), warehouse.get(Engine.class), new OpenTransactions())
                    .rewrite(read, read.files().partitions(), new Progress());

            assertThat(files("raced")).isEqualTo(users);
        }
    }

    @Test
    void itFailsNoTransactionAndLosesNoUpdate() {
        warehouse.run("CREATE TABLE busy CLUSTER BY key AS" + rows(1, 10));
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> settling = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                settle();
                LockSupport.parkNanos(5_000_000);
            }
        });
        try {
            for (int round = 0; round < 15; round++) {
                warehouse.run("INSERT busy VALUES (1, 0); BEGIN TRANSACTION; INSERT busy VALUES (2, 0);"
                        + "UPDATE busy SET n = n + 1 WHERE n >= 10; DELETE busy WHERE n = 0 AND key = 2;"
                        + "DELETE busy WHERE n = 0; COMMIT");
            }
        } finally {
            done.set(true);
            settling.join();
        }

        assertThat(warehouse.run("SELECT COUNT(*), MAX(n) FROM busy").lines()).containsExactly("10 | 25");
    }

    @Test
    void aDamagedFileIsNamedAndHoldsUpOnlyItsOwnPartition() throws IOException {
        String both = " SELECT day, 1 AS key FROM UNNEST([DATE '2020-01-01', '2020-01-02']) day";
        warehouse.run("CREATE TABLE hurt PARTITION BY day CLUSTER BY key AS" + both + "; INSERT hurt" + both);
        Files.delete(pathOf(files("hurt").get(0)));

        settle();

        assertThat(warehouse.table("hurt").files().partitions())
                .map(each -> each.files().size())
                .containsExactly(2, 1);
        assertThatThrownBy(() -> warehouse.run("SELECT key FROM hurt"))
                .hasMessageContainingAll("my-project:d.hurt", "partition 20200101", "is missing");
        assertThat(warehouse
                        .run("SELECT SUM(key) FROM hurt WHERE day = '2020-01-02'")
                        .value())
                .isEqualTo(2L);
    }

    @Test
    void theFilesOfExpiredTablesAndPartitionsGoAfterTheWindowThoughNobodyAsks() {
        warehouse.run("""
                CREATE TABLE brief OPTIONS (expiration_timestamp = CURRENT_TIMESTAMP() + INTERVAL 1 DAY) AS SELECT 1 AS n;
                CREATE TABLE rolling PARTITION BY day OPTIONS (partition_expiration_days = 2) AS
                SELECT CURRENT_DATE() + ahead AS day FROM UNNEST([0, 9]) ahead""");
        List<Path> paths = Stream.concat(files("brief").stream(), files("rolling").stream())
                .map(MaintenanceTest::pathOf)
                .toList();
        warehouse.clock().advance(Duration.ofDays(4));

        settle();

        assertThat(paths).allMatch(Files::exists);
        warehouse.clock().advance(Duration.ofDays(7).plusHours(1));
        warehouse.get(Catalog.class).trimHistory();
        assertThat(paths).map(Files::exists).containsExactly(false, false, true);
    }

    @Test
    void aForeignKeyGoesWithItsParentThoughPartitionsExpireAtTheSameTime() {
        warehouse.run("""
                CREATE TABLE a_parent (id INT64 PRIMARY KEY NOT ENFORCED)
                OPTIONS (expiration_timestamp = CURRENT_TIMESTAMP() + INTERVAL 1 DAY);
                CREATE TABLE b_child (id INT64 REFERENCES d.a_parent (id) NOT ENFORCED, day DATE)
                PARTITION BY day OPTIONS (partition_expiration_days = 1);
                INSERT b_child VALUES (1, CURRENT_DATE())""");
        assertThat(warehouse.table("b_child").options().keys()).hasSize(1);
        warehouse.clock().advance(Duration.ofDays(3));

        assertThat(files("b_child")).isEmpty();
        assertThat(warehouse.table("b_child").options().keys()).isEmpty();
    }
}
