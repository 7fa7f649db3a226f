package dev.coppice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Backup;
import dev.coppice.common.DataDirectory;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.vector.RowStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What users see of a table's file that goes bad while the server runs. */
class DamagedTableTest {
    private static final String SUM = "SELECT SUM(n) FROM t";

    private final TestWarehouse warehouse = new TestWarehouse(0);
    private Path file;

    @BeforeEach
    void createTable() {
        warehouse.run(
                "CREATE TABLE t AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 5000)) AS n ORDER BY FARM_FINGERPRINT(CAST(n AS STRING))");
        file = warehouse
                .get(DataDirectory.class)
                .tables()
                .resolve(warehouse.table("t").files().list().get(0).path());
    }

    @AfterEach
    void close() {
        warehouse.close();
    }

    /** A second write to a mapped page moves none of the file's times, as a failing disk does not. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void silentDamageFailsEveryWayOfReadingIt() throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MappedByteBuffer bytes = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size());
            byte right = bytes.get(2000);
            for (String sql : List.of(
                    "SELECT MAX(MOD(n, 7)) FROM t",
                    "CREATE TABLE u AS SELECT * FROM t",
                    "INSERT t SELECT * FROM t",
                    "UPDATE t SET n = 0 WHERE MOD(n, 2) = 0",
                    "EXPORT DATA OPTIONS (uri = 'gs://b/*.csv', format = 'CSV') AS SELECT * FROM t")) {
                bytes.put(2000, right);
                warehouse.run("SELECT SUM(n + RAND()) FROM t");
                bytes.put(2000, (byte) (right ^ 1));
                assertThatThrownBy(() -> warehouse.run(sql)).as(sql).hasMessageContainingAll("d.t", "checksum");
            }
            assertThatThrownBy(() -> warehouse.get(Backup.class).writeTo(OutputStream.nullOutputStream()))
                    .hasMessageContainingAll("d.t", "checksum");
        }
    }

    @Test
    void theCacheServesNothingOfAFileThatWasFoundDamaged() throws IOException {
        warehouse.run(SUM);
        byte[] bytes = Files.readAllBytes(file);
        bytes[2000] ^= 1;
        Files.write(file, bytes);
        assertThatThrownBy(() -> warehouse.run("SELECT * FROM t")).hasMessageContaining("checksum");
        assertThatThrownBy(() -> warehouse.run(SUM)).hasMessageContaining("checksum");
        bytes[2000] ^= 1;
        Files.write(file, bytes);
        assertThat(warehouse.run(SUM).rows()).containsExactly(List.of(12_502_500L));
    }

    @Test
    void aChangeUnderAPreviewGivesNoRows() throws IOException {
        var table = warehouse.table("t");
        try (RowStream rows =
                warehouse.get(StoredRows.class).read(table, table.schema().columns(), 0, 5000)) {
            rows.next();
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            assertThatThrownBy(rows::next).hasMessageContaining("while it was read");
        }
    }
}
