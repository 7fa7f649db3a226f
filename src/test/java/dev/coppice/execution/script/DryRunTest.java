package dev.coppice.execution.script;

import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.DataDirectory;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading a row of {@code failing} is an error, so a statement over it passes only if it reads none. */
class DryRunTest {
    private static TestWarehouse warehouse;

    @BeforeAll
    static void open() {
        warehouse = new TestWarehouse(0);
        warehouse.run("""
                CREATE TABLE t AS SELECT 1 AS n;
                CREATE VIEW failing AS SELECT IF(n > 0, ERROR('A row was read'), n) AS n FROM d.t;
                CREATE FUNCTION d.total() AS ((SELECT SUM(n) FROM d.failing));
                CREATE PROCEDURE d.wipe() BEGIN DROP TABLE d.t; END;
                EXPORT DATA OPTIONS (uri = 'gs://b/in-*.csv', format = 'CSV') AS SELECT 'no number' AS n""");
    }

    @AfterAll
    static void close() {
        warehouse.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TRUNCATE TABLE t",
                "DELETE t WHERE TRUE",
                "INSERT t SELECT n FROM failing",
                "UPDATE t SET n = d.total() WHERE TRUE",
                "CREATE OR REPLACE TABLE t AS SELECT n FROM failing",
                "CREATE TABLE u CLONE t",
                "ALTER TABLE t ALTER COLUMN n SET DATA TYPE NUMERIC",
                "ALTER TABLE t RENAME TO u",
                "DROP SCHEMA d CASCADE",
                "CREATE SCHEMA e; CREATE FUNCTION e.f() AS (1); DROP PROCEDURE d.wipe",
                "GRANT `roles/bigquery.dataViewer` ON TABLE t TO 'user:admin'",
                "LOAD DATA OVERWRITE t (n INT64) FROM FILES (uris = ['gs://b/in-*.csv'], format = 'CSV')",
                "LOAD DATA INTO TEMP TABLE u (n INT64) FROM FILES (uris = ['gs://b/in-*.csv'], format = 'CSV'); SELECT 1",
                "CREATE EXTERNAL TABLE u OPTIONS (uris = ['gs://b/in-*.csv'], format = 'PARQUET')",
                "EXPORT DATA OPTIONS (uri = 'gs://new/*.csv', format = 'CSV') AS SELECT n FROM failing",
                "CREATE TEMP TABLE u AS SELECT n FROM failing; SELECT n FROM u",
                "BEGIN TRANSACTION; CREATE TEMP TABLE u (n INT64); TRUNCATE TABLE t; COMMIT TRANSACTION",
                "ASSERT d.total() = 0",
                "DECLARE x DEFAULT d.total(); SELECT x",
                "FOR r IN (SELECT n FROM failing) DO DROP TABLE t; END FOR",
                "CALL d.wipe()",
                "EXECUTE IMMEDIATE 'DROP TABLE t'"
            })
    void changesNothingAndReadsNoRow(String sql) throws IOException {
        Catalog catalog = warehouse.get(Catalog.class);
        Snapshot before = catalog.snapshot();
        List<Path> files = files();

        warehouse.dryRun(sql);
        warehouse.get(Jobs.class).validate(JobOptions.of(User.ADMIN, PROJECT), TestWarehouse.request(sql));

        assertThat(catalog.snapshot()).isSameAs(before);
        assertThat(files()).isEqualTo(files);
    }

    @Test
    void estimatesWhatFollowsATruncateOnAnEmptyTable() {
        assertThat(bytesProcessed("TRUNCATE TABLE t; SELECT n FROM t")).isZero();
        assertThat(bytesProcessed("BEGIN TRANSACTION; TRUNCATE TABLE t; ROLLBACK TRANSACTION; SELECT n FROM t"))
                .isEqualTo(Long.BYTES);
    }

    private static long bytesProcessed(String sql) {
        return warehouse.dryRun(sql).report().figures().bytesProcessed();
    }

    private static List<Path> files() throws IOException {
        DataDirectory directory = warehouse.get(DataDirectory.class);
        try (Stream<Path> tables = Files.walk(directory.tables());
                Stream<Path> buckets = Files.walk(directory.buckets())) {
            return Stream.concat(tables, buckets).sorted().toList();
        }
    }
}
