package dev.coppice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.coppice.catalog.Backup;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.testing.Zips;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class OddPathsTest {
    @ParameterizedTest
    @ValueSource(strings = {"a;MODE=MySQL; 'b' \"c\" %20 #~ x:y {p,q} $1", "n=7/*?[a]", "a\\b", "a\\b[c]*", "é日本😀"})
    void aDataDirectoryMayHaveAnyName(String name, @TempDir Path folder) throws IOException {
        assumeTrue(Charset.forName(System.getProperty("sun.jnu.encoding"))
                .newEncoder()
                .canEncode(name));
        Path zip = folder.resolve("backup.zip");
        try (TestWarehouse warehouse = new TestWarehouse(folder.resolve(name), 0)) {
            warehouse.reset();
            warehouse.run("""
                    CREATE TABLE t CLUSTER BY n AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 50000)) AS n;
                    UPDATE t SET n = 0 WHERE n = 50000;
                    EXPORT DATA OPTIONS (uri = 'gs://b/p*.parquet', format = 'PARQUET') AS SELECT n FROM t;
                    EXPORT DATA OPTIONS (uri = 'gs://b/c*.csv', format = 'CSV', header = TRUE) AS SELECT n FROM t;
                    CREATE EXTERNAL TABLE e OPTIONS (format = 'PARQUET', uris = ['gs://b/p*.parquet']);
                    LOAD DATA INTO l FROM FILES (format = 'PARQUET', uris = ['gs://b/p*.parquet']);
                    LOAD DATA INTO c FROM FILES (format = 'CSV', uris = ['gs://b/c*.csv']);""");
            warehouse.restart();
            assertWhole(warehouse);
            try (OutputStream out = Files.newOutputStream(zip)) {
                warehouse.get(Backup.class).writeTo(out);
            }
        }
        try (TestWarehouse restored = new TestWarehouse(Zips.extract(zip), 0)) {
            assertWhole(restored);
        }
    }

    private static void assertWhole(TestWarehouse warehouse) {
        for (String table : List.of("t", "e", "l", "c")) {
            assertThat(warehouse.run("SELECT SUM(n) FROM " + table).rows()).containsExactly(List.of(1_249_975_000L));
            assertThat(warehouse.run("SELECT * FROM " + table + " WHERE n = 9").rows())
                    .containsExactly(List.of(9L));
        }
    }
}
