package dev.coppice.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.coppice.common.DataDirectory;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.storage.footer.Footer;
import dev.coppice.storage.footer.FooterStore;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileSummaryTest {
    @Test
    void itHoldsNoFooterAndReadsOneAgainOnlyForBlocks() throws IOException {
        TestWarehouse warehouse = TestWarehouse.fresh();
        warehouse.run("""
                CREATE TABLE t CLUSTER BY n AS
                SELECT n, STRUCT(n AS a, 'xy' AS b) AS r FROM UNNEST(GENERATE_ARRAY(1, 256)) AS n""");
        DataFile file = warehouse.table("t").files().list().get(0);
        List<Column> columns = warehouse.table("t").schema().columns();
        FooterStore footers = warehouse.get(Storage.class).context().footers();
        FileStatistics summary = footers.summary(file);
        Runnable askOfTheWhole = () -> {
            assertThat(summary.blocks().size()).isEqualTo(2);
            assertThat(summary.bounds(columns.get(0)).max()).isEqualTo(256L);
            assertThat(summary.logicalBytes(columns.get(1), List.of(1))).isEqualTo(256 * 4);
        };
        askOfTheWhole.run();

        WeakReference<Footer> footer = new WeakReference<>(footers.of(file));
        footers.forget(file);
        await().until(() -> {
            System.gc();
            return footer.get() == null;
        });
        Path path = warehouse.get(DataDirectory.class).tables().resolve(file.path());
        Path aside = Files.move(path, path.resolveSibling("aside"));
        askOfTheWhole.run();
        Files.move(aside, path);
        assertThat(summary.blocks().get(0).bounds(columns.get(0)).max()).isEqualTo(128L);
    }
}
