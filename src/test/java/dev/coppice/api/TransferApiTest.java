package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.history.JobId;
import dev.coppice.job.Jobs;
import dev.coppice.maintenance.Maintenance;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.type.ScalarType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Load, copy and extract jobs, uploads and streamed rows, on the wire. In JSON here, ' stands for ". */
class TransferApiTest {
    private static final String UPLOAD = "/upload" + PROJECT + "/jobs?uploadType=";
    private static final String TABLES = PROJECT + "/datasets/transfers/tables";

    private final TestServer server = TestServer.shared();

    @BeforeEach
    void emptyTheDataset() {
        server.query("DROP SCHEMA IF EXISTS transfers CASCADE; CREATE SCHEMA transfers")
                .ok();
    }

    @Test
    void aPartNeedsNoHeadersButMustEnd() {
        String job = loadJob("transfers", "t", "'schema': {'fields': [{'name': 'n', 'type': 'INT64'}]}");
        String parts = "--b\r\n\r\n" + job.replace('\'', '"') + "\r\n--b\r\n\r\n1\r\n\r\n2\r\n";
        String[] type = {"Content-Type", "multipart/related; boundary=b"};
        assertThat(server.call("POST", UPLOAD + "multipart", parts, type).status())
                .isEqualTo(400);
        finish(server.call("POST", UPLOAD + "multipart", parts + "\r\n--b--", type));
        assertThat(rows("SELECT SUM(n) FROM transfers.t")).containsExactly("3");
    }

    @Test
    void aMultipartUploadLoadsIntoAnyLayout() {
        JsonNode job = finish(upload(
                "t",
                "'autodetect': true, 'timePartitioning': {'field': 'd'}, 'clustering': {'fields': ['n']}",
                "d,n\n2024-01-01,1\n2024-01-02,2\n"));
        assertThat(job.at("/statistics/load/outputRows").asString()).isEqualTo("2");
        JsonNode table = server.call("GET", TABLES + "/t", null).ok();
        assertThat(table.at("/numPartitions").asString()
                        + table.at("/clustering/fields/0").asString())
                .isEqualTo("2n");

        finish(upload(
                "t$20240102",
                "'writeDisposition': 'WRITE_TRUNCATE', 'fieldDelimiter': ';', 'nullMarker': 'null'",
                "2024-01-02;null"));
        assertThat(rows("SELECT * FROM transfers.t ORDER BY d")).containsExactly("2024-01-01 1", "2024-01-02 NULL");
        assertThat(failure(upload("t", "'writeDisposition': 'WRITE_EMPTY'", "2024-01-03,3")))
                .contains("Already Exists");
        assertThat(failure(upload("t", "'maxBadRecords': 0", "d,n\n")))
                .contains("line 1, column 1 (d)", "skip_leading_rows");
        assertThat(failure(upload("u", "'maxBadRecords': 0", "1"))).isEqualTo("No schema specified on job or table.");
    }

    @Test
    void anAppendAddsFieldsOnlyWhenAllowed() {
        server.query("CREATE TABLE transfers.t (a INT64 NOT NULL)").ok();
        String json = "'sourceFormat': 'NEWLINE_DELIMITED_JSON', 'autodetect': true";
        assertThat(failure(upload("t", json, "{\"a\": 1, \"b\": 2}"))).contains("No such field: b");
        finish(upload(
                "t",
                json + ", 'schemaUpdateOptions': ['ALLOW_FIELD_ADDITION', 'ALLOW_FIELD_RELAXATION']",
                "{\"b\": 2}"));
        assertThat(rows("SELECT * FROM transfers.t")).containsExactly("NULL 2");
    }

    @Test
    void aResumableUploadTakesChunksAndRepeats() {
        String base = server.url().replace("127.0.0.1", "localhost");
        String location = post(base + UPLOAD + "resumable", loadJob("transfers", "t", "'autodetect': true"))
                .headers()
                .firstValue("Location")
                .orElseThrow();
        assertThat(location).startsWith(base);

        Reply first = chunk(location, "0-3/*", "n\n1\n");
        assertThat(first.status()).isEqualTo(308);
        assertThat(first.headers().firstValue("Range")).contains("bytes=0-3");
        assertThat(chunk(location, "9-9/*", "x").status()).isEqualTo(400);
        assertThat(chunk(location, "2-5/*", "1\n2\n").headers().firstValue("Range"))
                .contains("bytes=0-5");
        JsonNode job = finish(chunk(location, "*/6", ""));
        assertThat(chunk(location, "*/6", "").ok().get("id")).isEqualTo(job.get("id"));
        assertThat(rows("SELECT n FROM transfers.t")).containsExactly("1", "2");
    }

    @Test
    void aBadUploadIsRefusedAndLeavesNoFile() throws IOException {
        assertThat(post(UPLOAD + "resumable", loadJob("missing", "t", "'autodetect': true"))
                        .reason())
                .isEqualTo("notFound");
        assertThat(upload("t", "'sourceFormat': 'DATASTORE_BACKUP'", "").body())
                .contains("The format DATASTORE_BACKUP is not supported");
        assertThat(post(UPLOAD + "multipart", "{}").status()).isEqualTo(400);
        List<String> before = uploadsOnDisk();
        failure(upload("t", "'sourceFormat': 'PARQUET'", "not Parquet"));
        assertThat(uploadsOnDisk()).isSubsetOf(before);
    }

    @Test
    void aCopySharesFilesAndOutlivesItsOriginal() {
        server.query("CREATE TABLE transfers.t PARTITION BY d AS SELECT DATE '2024-01-01' AS d, 1 AS n")
                .ok();
        finish(copy("t", "u", "WRITE_EMPTY"));
        assertThat(table("u").files().list()).isEqualTo(table("t").files().list());
        assertThat(table("u").layout()).isEqualTo(table("t").layout());
        assertThat(failure(copy("t", "u", "WRITE_EMPTY"))).contains("Already Exists");
        finish(copy("t", "u", "WRITE_APPEND"));
        server.query("DROP TABLE transfers.t").ok();
        assertThat(rows("SELECT n FROM transfers.u")).containsExactly("1", "1");
    }

    @Test
    void anExtractCanBeReadAsAnExternalTable() {
        server.query("CREATE TABLE transfers.t AS SELECT 1 AS n, 'x' AS s").ok();
        JsonNode job = finish(post(
                PROJECT + "/jobs",
                "{'configuration': {'extract': {'sourceTable': " + reference("transfers", "t")
                        + ", 'destinationUris': ['gs://extracts/t.csv'], 'fieldDelimiter': '|'}}}"));
        assertThat(job.at("/statistics/extract/destinationUriFileCounts/0").asString())
                .isEqualTo("1");
        JsonNode external = post(
                        TABLES,
                        "{'tableReference': {'tableId': 'e'}, 'externalDataConfiguration': {'sourceFormat': 'CSV', 'autodetect': true, 'sourceUris': ['gs://extracts/t.csv']}}")
                .ok();
        assertThat(external.at("/externalDataConfiguration/csvOptions/fieldDelimiter")
                        .asString())
                .isEqualTo("|");
        server.call("PATCH", TABLES + "/e", "{\"description\": \"kept\"}").ok();
        assertThat(rows("SELECT s, n + 1 FROM transfers.e")).containsExactly("x 2");
    }

    @Test
    void avrosLogicalTypesAreAskedForEachWay() {
        server.query("CREATE TABLE transfers.t AS SELECT DATE '1970-01-02' AS d, TIMESTAMP_MICROS(5) AS t")
                .ok();
        String extract = "{'configuration': {'extract': {'sourceTable': " + reference("transfers", "t")
                + ", 'destinationUri': 'gs://extracts/%s.avro', 'destinationFormat': 'AVRO'%s}}}";
        finish(post(PROJECT + "/jobs", extract.formatted("plain", "")));
        finish(post(
                PROJECT + "/jobs",
                extract.formatted("logical", ", 'useAvroLogicalTypes': true, 'compression': 'SNAPPY'")));

        String source = "'sourceFormat': 'AVRO', 'sourceUris': ['gs://extracts/%s.avro']";
        finish(post(
                PROJECT + "/jobs",
                loadJob("transfers", "plain", source.formatted("plain") + ", 'useAvroLogicalTypes': true")));
        assertThat(table("plain").schema().types()).containsExactly(ScalarType.STRING, ScalarType.TIMESTAMP);
        finish(post(PROJECT + "/jobs", loadJob("transfers", "counts", source.formatted("logical"))));
        assertThat(rows("SELECT d + 1, t + 1 FROM transfers.counts")).containsExactly("2 6");

        JsonNode external = post(
                        TABLES,
                        "{'tableReference': {'tableId': 'e'}, 'externalDataConfiguration': {"
                                + source.formatted("logical") + ", 'avroOptions': {'useAvroLogicalTypes': true}}}")
                .ok();
        assertThat(external.at("/externalDataConfiguration/avroOptions/useAvroLogicalTypes")
                        .asBoolean())
                .isTrue();
        assertThat(rows("SELECT d, UNIX_MICROS(t) FROM transfers.e")).containsExactly("1970-01-02 5");
    }

    @Test
    void aQuerysResultCanBeCopiedAndExtracted() {
        JsonNode query = finish(post(PROJECT + "/jobs", "{'configuration': {'query': {'query': 'SELECT 7 AS n'}}}"));
        String source = "'sourceTable': " + query.at("/configuration/query/destinationTable");
        finish(post(
                PROJECT + "/jobs",
                "{'configuration': {'copy': {" + source + ", 'destinationTable': " + reference("transfers", "t")
                        + "}}}"));
        finish(post(
                PROJECT + "/jobs",
                "{'configuration': {'extract': {" + source + ", 'destinationUri': 'gs://extracts/result.csv'}}}"));
        assertThat(rows("SELECT n FROM transfers.t")).containsExactly("7");
        assertThat(server.get(DataDirectory.class).buckets().resolve("extracts/result.csv"))
                .hasContent("n\n7\n");
    }

    @Test
    void oneBadStreamedRowStopsTheRestUnlessItIsSkipped() {
        server.query("CREATE TABLE transfers.t (n NUMERIC, at_ TIMESTAMP, j JSON, s STRING NOT NULL DEFAULT 'none')")
                .ok();
        String rows =
                "'rows': [{'insertId': 'a', 'json': {'n': 12345678901234567.89, 'at_': 1.5, 'j': '[1]'}}, {'json': {'n': 'x'}}]";
        JsonNode errors = post(TABLES + "/t/insertAll", "{" + rows + "}").ok().get("insertErrors");
        assertThat(errors.findValuesAsString("reason")).containsExactly("stopped", "invalid");
        assertThat(errors.at("/1/errors/0/location").asString()).isEqualTo("n");
        assertThat(table("t").files().rows()).isZero();

        for (int sending = 0; sending < 2; sending++) {
            assertThat(post(TABLES + "/t/insertAll", "{'skipInvalidRows': true, " + rows + "}")
                            .ok()
                            .get("insertErrors"))
                    .hasSize(1);
        }
        assertThat(rows("SELECT n, UNIX_MILLIS(at_), j[0], s FROM transfers.t"))
                .containsExactly("12345678901234567.89 1500 1 none");
    }

    @Test
    void streamedRowsGoToTheirDecoratorsPartitionAndAreMerged() {
        server.query("CREATE TABLE transfers.t (n INT64) PARTITION BY _PARTITIONDATE")
                .ok();
        for (int n = 0; n < 100; n++) {
            assertThat(post(TABLES + "/t$20240517/insertAll", "{'rows': [{'json': {'n': " + n + "}}]}")
                            .ok()
                            .has("insertErrors"))
                    .isFalse();
        }
        assertThat(rows("SELECT STRING(_PARTITIONTIME), SUM(n) FROM transfers.t GROUP BY 1"))
                .containsExactly("2024-05-17 00:00:00+00 4950");
        server.get(Maintenance.class).catchUp();
        assertThat(table("t").files().list()).hasSizeLessThan(50);
    }

    private Reply post(String path, String json) {
        return server.call("POST", path, json.replace('\'', '"'));
    }

    private static String reference(String dataset, String table) {
        return "{'datasetId': '" + dataset + "', 'tableId': '" + table + "'}";
    }

    private static String loadJob(String dataset, String table, String fields) {
        return "{'configuration': {'load': {'destinationTable': " + reference(dataset, table) + ", " + fields + "}}}";
    }

    private Reply upload(String table, String fields, String content) {
        String body = "--==b==\r\nContent-Type: application/json\r\n\r\n"
                + loadJob("transfers", table, fields).replace('\'', '"') + "\r\n--==b==\r\nContent-Type: */*\r\n\r\n"
                + content + "\r\n--==b==--";
        return server.call("POST", UPLOAD + "multipart", body, "Content-Type", "multipart/related; boundary=\"==b==\"");
    }

    private Reply chunk(String location, String range, String content) {
        return server.send(
                "PUT",
                location,
                content.getBytes(StandardCharsets.UTF_8),
                "Content-Range",
                "bytes " + range,
                "Content-Type",
                "*/*");
    }

    private Reply copy(String from, String to, String disposition) {
        return post(
                PROJECT + "/jobs",
                "{'configuration': {'copy': {'sourceTable': " + reference("transfers", from) + ", 'destinationTable': "
                        + reference("transfers", to) + ", 'writeDisposition': '" + disposition + "'}}}");
    }

    private JsonNode await(Reply started) {
        String id = started.ok().at("/jobReference/jobId").asString();
        server.get(Jobs.class)
                .get(User.ADMIN, new JobId(TestWarehouse.PROJECT, id))
                .await(Duration.ofMinutes(2));
        return server.call("GET", PROJECT + "/jobs/" + id, null).ok();
    }

    private JsonNode finish(Reply started) {
        JsonNode job = await(started);
        assertThat(job.get("status").toString()).isEqualTo("{\"state\":\"DONE\"}");
        return job;
    }

    private String failure(Reply started) {
        return await(started).at("/status/errorResult/message").stringValue();
    }

    private List<String> rows(String sql) {
        return ApiTest.rows(server.query(sql).ok());
    }

    private Table table(String name) {
        return server.get(Catalog.class)
                .snapshot()
                .table(TestWarehouse.PROJECT.dataset("transfers").table(name));
    }

    private List<String> uploadsOnDisk() throws IOException {
        try (var files = Files.list(server.get(DataDirectory.class).scratch())) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith("transfer-"))
                    .toList();
        }
    }
}
