package dev.coppice.execution.dml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.OverwriteFiles;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.execution.result.Work;
import dev.coppice.execution.script.ScriptRunner;
import dev.coppice.history.JobType;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.storage.Storage;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RecordedChangesTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();

    @BeforeEach
    void createTable() {
        warehouse.run("CREATE TABLE t (gone INT64, k INT64, v STRING) PARTITION BY _PARTITIONDATE;"
                + "ALTER TABLE t DROP COLUMN gone;"
                + "INSERT t (k, v) SELECT k, 'old' FROM UNNEST(GENERATE_ARRAY(1, 10)) k");
    }

    @Test
    void editsHaveTheStoredLayout() {
        warehouse.run("UPDATE t SET v = 'new' WHERE k <= 2");

        assertThat(counts()).containsExactly(0L, 2L, 0L);
        assertThat(warehouse.get(Storage.class).schema(latest().edits().get(0)).columns())
                .extracting(Column::id)
                .containsExactly(1_000_001, 1_000_002, 1_000_003, 2, 3, 1_000_000);
    }

    @Test
    void aRowThatIsDeletedTwiceIsListedOnce() {
        warehouse.run("MERGE t USING (SELECT * FROM UNNEST([1, 1, 2, 11]) k) s ON t.k = s.k"
                + " WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (k) VALUES (s.k)");

        assertThat(counts()).containsExactly(1L, 0L, 2L);
        assertThat(latest().edits()).extracting(DataFile::rows).containsExactly(3L);
    }

    @Test
    void aTransactionAddsUpItsStatements() {
        warehouse.run("BEGIN TRANSACTION; INSERT t (k) VALUES (11); UPDATE t SET v = 'a' WHERE k > 8;"
                + "DELETE t WHERE k = 9; COMMIT TRANSACTION");

        assertThat(counts()).containsExactly(1L, 3L, 1L);
    }

    @Test
    void editsThatNoCommitUsesGo() throws IOException {
        List<Path> before = files();

        warehouse.run("BEGIN TRANSACTION; UPDATE t SET v = 'a' WHERE k = 1; ROLLBACK TRANSACTION");
        assertThatThrownBy(() -> warehouse.run("UPDATE t SET _PARTITIONTIME = '2020-01-01 01:00:00' WHERE k = 1"))
                .hasMessageContaining("Invalid timestamp");
        assertThat(files()).isSubsetOf(before);

        warehouse.run("MERGE t USING (SELECT 11 AS k) s ON t.k = s.k WHEN NOT MATCHED THEN INSERT (k) VALUES (s.k)");
        assertThat(counts()).containsExactly(1L, 0L, 0L);
        assertThat(latest().edits()).isEmpty();
        assertThat(files().stream().filter(file -> !before.contains(file))).hasSize(1);
    }

    @Test
    void aStatementThatStartsAgainKeepsOnlyItsLastEdits() throws IOException {
        Table first = warehouse.table("t");
        warehouse.run("INSERT t (k, v) VALUES (1, 'late'), (11, 'late')");
        Set<Path> before = Set.copyOf(files());
        AtomicInteger attempts = new AtomicInteger();
        Runnable takeFirstFileOnce = () -> {
            if (attempts.getAndIncrement() == 0) {
                warehouse
                        .get(Catalog.class)
                        .commit(draft -> draft.apply(
                                new OverwriteFiles(first, first.files().list(), List.of())));
            }
        };
        Work update = (unused, children) -> {
            try (Session session = warehouse
                    .get(Sessions.class)
                    .open(
                            User.ADMIN,
                            TestWarehouse.PROJECT,
                            TestWarehouse.DATASET,
                            new Progress(),
                            takeFirstFileOnce,
                            null)) {
                return warehouse
                        .get(ScriptRunner.class)
                        .run(TestWarehouse.request("UPDATE t SET v = 'new' WHERE k <= 2"), session, children);
            }
        };
        warehouse
                .get(Jobs.class)
                .start(JobOptions.of(User.ADMIN, TestWarehouse.PROJECT), JobType.QUERY, "", update)
                .join();

        assertThat(attempts).hasValue(2);
        assertThat(counts()).containsExactly(0L, 1L, 0L);
        assertThat(warehouse
                        .run("SELECT v, _CHANGE_TYPE FROM VERSION_CHANGES(TABLE t, '"
                                + warehouse.table("t").modified() + "')")
                        .lines())
                .containsExactlyInAnyOrder("late | DELETE", "new | UPDATE");
        // The edits and the rewritten rows.
        assertThat(files().stream().filter(file -> !before.contains(file))).hasSize(2);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(warehouse.get(DataDirectory.class).tables())) {
            return all.filter(file -> file.toString().endsWith(".parquet")).toList();
        }
    }

    private List<Long> counts() {
        return List.of(latest().insertedRows(), latest().updatedRows(), latest().deletedRows());
    }

    private RowChanges latest() {
        return warehouse
                .get(Catalog.class)
                .snapshot()
                .timeline(warehouse.table("t").id(), warehouse.clock().instant())
                .steps()
                .findFirst()
                .orElseThrow()
                .revision()
                .rows();
    }
}
