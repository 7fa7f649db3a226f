package dev.coppice.execution.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.bucket.BucketService;
import dev.coppice.common.Progress;
import dev.coppice.format.FileWriters;
import dev.coppice.format.option.WriteOptions;
import dev.coppice.metadata.User;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.vector.RowStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** External tables and exports, and the paths that they may use. */
class BucketTablesTest extends TransferFixture {
    @ParameterizedTest
    @CsvSource({"CSV, NONE", "CSV, GZIP", "JSON, GZIP", "PARQUET, ZSTD"})
    void everyTypeSurvivesAnExportAndALoad(String format, String compression) {
        String nested = format.equals("CSV") ? "" : ", [STRUCT(1 AS x, ['a'] AS y)] AS nested";
        warehouse.run("""
                CREATE TABLE t AS SELECT TRUE AS b, -9223372036854775807 AS i, 0.1 + 0.2 AS f, NUMERIC '1.5' AS n,
                  BIGNUMERIC '1e-38' AS big, 'a,"b"\\r\\né' AS s, '' AS empty, b'\\x00\\xff' AS bytes, DATE '0001-01-01' AS d,
                  TIME '01:02:03.5' AS tm, DATETIME '2024-01-02 03:04:05' AS dt, TIMESTAMP '9999-12-31 23:59:59.999999' AS ts,
                  INTERVAL '1-2 3 4:5:6' YEAR TO SECOND AS iv, JSON '{"a":[1]}' AS j%s;
                INSERT t (b) VALUES (NULL)""".formatted(nested));
        List<String> before = rows();
        String schema = columns();
        warehouse.run("EXPORT DATA OPTIONS (uri = 'gs://b/out/*', format = '" + format + "', compression = '"
                + compression + "') AS SELECT * FROM t");
        loadInto("OVERWRITE t (" + schema + ")", "out/*", "format = '" + format + "'");
        assertThat(rows()).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void anExportKeepsOrderAndReplacesNothingUnasked() {
        String export =
                "EXPORT DATA OPTIONS (uri = 'gs://b/x-*.csv', format = 'CSV', header = true%s) AS SELECT n FROM UNNEST([1, 3, 2]) n ORDER BY n %s";
        warehouse.run(export.formatted("", "DESC"));
        assertThatThrownBy(() -> warehouse.run(export.formatted("", "ASC"))).hasMessageContaining("is not empty");
        assertThat(bucket.resolve("x-000000000000.csv")).hasContent("n\n3\n2\n1\n");
        warehouse.run(export.formatted(", overwrite = true", "ASC"));
        assertThat(bucket.resolve("x-000000000000.csv")).hasContent("n\n1\n2\n3\n");
    }

    @Test
    void anExportThatFailsLeavesNoFile() {
        assertThatThrownBy(() ->
                        warehouse.run("EXPORT DATA OPTIONS (uri = 'gs://b/*', format = 'CSV') AS SELECT [1] AS a"))
                .hasMessageContaining("nested schema. Field: a");
        assertThatThrownBy(
                        () -> warehouse.run(
                                "EXPORT DATA OPTIONS (uri = 'gs://b/*', format = 'JSON') AS SELECT 1 / n FROM UNNEST([1, 0]) n"))
                .hasMessageContaining("division by zero");
        assertThat(bucket).isEmptyDirectory();
    }

    @Test
    void anEmptyParquetExportKeepsItsSchema() {
        warehouse.run(
                "EXPORT DATA OPTIONS (uri = 'gs://b/*.parquet', format = 'PARQUET') AS SELECT 1 AS a, 'x' AS b LIMIT 0");
        load("*.parquet");
        assertThat(columns()).isEqualTo("a INT64, b STRING");
        assertThat(rows()).isEmpty();
    }

    @Test
    void inACsvForASpreadsheetNoTextIsAFormula() throws IOException {
        Answer answer = warehouse.run("SELECT '=1+1' AS `+a`, -1 AS n, ' @x' AS s, 'a;=b' AS split, [1] AS list");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        warehouse
                .get(FileWriters.class)
                .write(
                        answer.schema(),
                        RowStream.of(answer.schema().types(), answer.rows()),
                        WriteOptions.SPREADSHEET,
                        out,
                        new Progress());
        assertThat(out.toString(StandardCharsets.UTF_8))
                .isEqualTo("\uFEFF'+a,n,s,split,list\n'=1+1,-1,' @x,\"a;=b\",\"[\"\"1\"\"]\"\n");
    }

    @Test
    void anExternalTableIsReadAfreshAndNeverCached() {
        put("sales.csv", "Region,Total\nnorth,1\n");
        warehouse.run("CREATE EXTERNAL TABLE t OPTIONS (format = 'CSV', uris = 'gs://b/*.csv')");
        assertThat(rows("SELECT SUM(total) FROM t")).containsExactly("1");
        put("more/later.csv", "Region,Total\nsouth,2\n");
        assertThat(rows("SELECT SUM(total) FROM t")).containsExactly("3");
        assertThat(rows("SELECT COUNT(*) FROM t")).containsExactly("2");
        assertThat(rows("SELECT _FILE_NAME, region FROM t WHERE total = 2"))
                .containsExactly("\"gs://b/more/later.csv\", \"south\"");
    }

    @Test
    void anExternalTableKeepsTheSpellingsThatItsFirstFilesProved() {
        put("f.csv", "d;n\n31/01/2024;1,5\n");
        warehouse.run("CREATE EXTERNAL TABLE t OPTIONS (uris = 'gs://b/f.csv')");
        put("f.csv", "d;n\n01/02/2024;1.234\n");
        assertThat(rows()).containsExactly("DATE \"2024-02-01\", 1234.0");
    }

    @Test
    void hiveFoldersAreColumnsThatPrune() {
        put("s/_SUCCESS", "");
        put("s/month=01/city=a%2Fb/0.json", "{\"n\": 1}");
        put("s/month=02/city=__HIVE_DEFAULT_PARTITION__/0.json", "{\"n\": 2}");
        warehouse.run("""
                CREATE EXTERNAL TABLE t WITH PARTITION COLUMNS OPTIONS (format = 'JSON', uris = ['gs://b/s/*'],
                  hive_partition_uri_prefix = 'gs://b/s', require_hive_partition_filter = true)""");
        assertThat(columns()).isEqualTo("n INT64, month INT64, city STRING");
        put("s/month=03/city=c/0.json", "not JSON");
        assertThat(rows("SELECT * FROM t WHERE month < 3 ORDER BY n")).containsExactly("1, 1, \"a/b\"", "2, 2, NULL");
        assertThatThrownBy(() -> rows("SELECT * FROM t WHERE n = 1"))
                .hasMessageContaining("without a filter over column(s) 'month', 'city'");

        loadInto(
                "INTO u",
                "s/month=01/*",
                "format = 'JSON'",
                "hive_partition_uri_prefix = 'gs://b/s/{month:STRING}/{city:STRING}'");
        assertThat(rows("SELECT month FROM u")).containsExactly("\"01\"");
    }

    @Test
    void loadDataReplacesOnePartition() {
        warehouse.run(
                "CREATE TABLE t (d DATE, n INT64) PARTITION BY d; INSERT t VALUES ('2024-01-01', 1), ('2024-01-02', 2)");
        put("f.csv", "2024-01-02,3\n");
        loadInto("OVERWRITE t PARTITIONS (d = '2024-01-02')", "f.csv");
        assertThatThrownBy(() -> loadInto("OVERWRITE t PARTITIONS (d = '2024-01-01')", "f.csv"))
                .hasMessageContaining("different partitions");
        assertThat(rows("SELECT n FROM t ORDER BY n")).containsExactly("1", "3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gs://b/../../catalog/*",
                "gs://../x*",
                "gs://b//x*",
                "gs://b/a\\\\..\\\\x*",
                "file:///x*",
                "x*",
                "gs://b/*/*"
            })
    void noPathLeadsOutOfTheBuckets(String uri) {
        assertThatThrownBy(() -> warehouse.run("LOAD DATA INTO t FROM FILES (uris = ['" + uri + "'])"))
                .hasMessageMatching("(Invalid|Using multiple).*");
        assertThatThrownBy(() -> warehouse.run("EXPORT DATA OPTIONS (uri = '" + uri + "') AS SELECT 1"))
                .hasMessageMatching("(Invalid|Using multiple).*");
    }

    @Test
    void noLinkLeadsOutOfTheBuckets(@TempDir Path outside) throws IOException {
        Files.createSymbolicLink(
                bucket.resolve("file.csv"), Files.writeString(outside.resolve("private.csv"), "a\n1\n"));
        Files.createSymbolicLink(bucket.resolve("folder"), outside);
        for (String name : List.of("file.csv", "*.csv", "folder/private.csv", "folder/*")) {
            assertThatThrownBy(() -> load(name)).hasMessageContaining("leads outside");
        }
        assertThatThrownBy(() -> warehouse.run("EXPORT DATA OPTIONS (uri = 'gs://b/folder/new/*') AS SELECT 1"))
                .hasMessageContaining("leads outside");
        assertThat(outside.resolve("new")).doesNotExist();
    }

    @Test
    void othersThanAdminsHaveOnlyTheirProjectsBucket() {
        User editor = new User("editor", false);
        put("f.csv", "a\n1\n");
        warehouse.run("""
                CREATE EXTERNAL TABLE t OPTIONS (format = 'CSV', uris = 'gs://b/f.csv');
                GRANT `roles/bigquery.dataEditor`, `roles/bigquery.jobUser` ON PROJECT `my-project` TO 'user:editor'""");
        for (String sql : List.of(
                "SELECT * FROM t",
                "LOAD DATA INTO u FROM FILES (uris = ['gs://b/f.csv'])",
                "EXPORT DATA OPTIONS (uri = 'gs://b/*') AS SELECT 1")) {
            assertThatThrownBy(() -> warehouse.run(editor, TestWarehouse.request(sql)))
                    .hasMessageContaining("Access Denied: File gs://b/");
        }
        warehouse.run(
                editor,
                TestWarehouse.request("EXPORT DATA OPTIONS (uri = 'gs://my-project/*', overwrite = true) AS SELECT 1"));
        assertThat(warehouse.get(BucketService.class).buckets(editor))
                .extracting(entry -> entry.path().bucket())
                .containsExactly("my-project");
    }

    @Test
    void aFileMayRepeatItsFoldersKeyButNotContradictIt() {
        String hive = "hive_partition_uri_prefix = 'gs://b/s'";
        put("s/month=01/0.csv", "n,Month\n1,1\n2,01\n3,\n");
        load("s/*", hive);
        assertThat(rows()).containsExactly("1, 1", "2, 1", "3, 1");
        put("s/month=02/0.csv", "n,Month\n4,2\n5,3\n");
        assertThatThrownBy(() -> load("s/*", hive))
                .hasMessageContaining("month=02/0.csv, column Month: The file has '3', but its folder has '02'");

        warehouse.run("EXPORT DATA OPTIONS (uri = 'gs://b/p/k=1/*.parquet', format = 'PARQUET') AS SELECT 0 n, 1 k");
        warehouse.run("EXPORT DATA OPTIONS (uri = 'gs://b/p/k=2/*.parquet', format = 'PARQUET') AS SELECT 0 n, 7 k");
        assertThatThrownBy(() -> warehouse.run("CREATE EXTERNAL TABLE e WITH PARTITION COLUMNS OPTIONS"
                        + " (uris = ['gs://b/p/*.parquet'], hive_partition_uri_prefix = 'gs://b/p')"))
                .hasMessageContaining("The file has '7', but its folder has '2'");
    }

    @Test
    void aDetectedTypeChangesNoNumberOfALaterFile() {
        put("1.csv", "n,x\n1,0.5\n");
        warehouse.run("CREATE EXTERNAL TABLE t OPTIONS (uris = 'gs://b/*.csv')");
        put("2.csv", "n,x\n2.0,0.10000000000000001\n");
        assertThat(rows()).containsExactlyInAnyOrder("1, 0.5", "2, 0.1");
        put("2.csv", "n,x\n007,1\n");
        assertThatThrownBy(this::rows).hasMessageContaining("'007' as INT64 without changing it");

        put("1.json", "{\"x\": 0.5}");
        warehouse.run("CREATE EXTERNAL TABLE j OPTIONS (uris = 'gs://b/*.json')");
        warehouse.run("CREATE EXTERNAL TABLE given (x FLOAT64) OPTIONS (uris = 'gs://b/*.json')");
        put("2.json", "{\"x\": 12345678901234567.89}");
        assertThatThrownBy(() -> rows("SELECT x FROM j"))
                .hasMessageContainingAll("2.json, line 1", "'12345678901234567.89' as FLOAT64 without changing it");
        assertThat(rows("SELECT x FROM given")).hasSize(2);
    }
}
