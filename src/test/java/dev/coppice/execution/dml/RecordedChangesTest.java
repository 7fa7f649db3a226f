package dev.coppice.execution.dml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.RowChanges;
import dev.coppice.storage.Storage;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
