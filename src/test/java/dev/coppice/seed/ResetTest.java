package dev.coppice.seed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.execution.load.Upload;
import dev.coppice.execution.load.Uploads;
import dev.coppice.history.JobHistory;
import dev.coppice.job.JobRunner;
import dev.coppice.metadata.User;
import dev.coppice.testing.SeedFiles;
import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** One seeded, ephemeral server, which each test changes and resets. */
class ResetTest {
    private static final String ORDERS = TestServer.PROJECT + "/datasets/shop/tables/orders";
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        SeedFiles.write(
                folder, "my-project/shop/orders.csv", "id,total\n1,10\n2,20\n", "my-project/shop/more.sql", """
                CREATE FUNCTION shop.twice(n INT64) AS (2 * n);
                GRANT `roles/bigquery.dataViewer` ON TABLE orders TO "user:ann";
                EXPORT DATA OPTIONS (uri = 'gs://files/seeded-*.csv', format = 'CSV') AS SELECT 5 AS n;
                CREATE EXTERNAL TABLE outside (n INT64) OPTIONS (format = 'CSV', uris = ['gs://files/*'])""");
        server = new TestServer("--coppice.ephemeral", "--coppice.open-network", "--coppice.seed=" + folder);
    }

    @AfterAll
    static void stop() {
        Path data = server.get(DataDirectory.class).root();
        server.close();
        assertThat(data).doesNotExist();
    }

    @AfterEach
    void reset() {
        server.call("POST", "/coppice/reset", null).ok();
    }

    private static String value(String sql) {
        return server.query(sql).ok().at("/rows/0/f/0/v").asString();
    }

    private static Reply query(String sql, String more) {
        return server.call("POST", TestServer.PROJECT + "/queries", "{\"query\": \"" + sql + "\", " + more + "}");
    }

    private static Reply insertJob(String id, String sql) {
        return server.call("POST", TestServer.PROJECT + "/jobs", """
                {"jobReference": {"jobId": "%s"}, "configuration": {"query": {"query": "%s"}}}""".formatted(id, sql));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT shop.orders VALUES (3, 30)",
                "UPDATE shop.orders SET total = 0 WHERE TRUE",
                "ALTER TABLE shop.orders RENAME TO old; CREATE TABLE shop.orders (other STRING)",
                "CREATE OR REPLACE FUNCTION shop.twice(n INT64) AS (0)",
                "REVOKE `roles/bigquery.dataViewer` ON TABLE shop.orders FROM 'user:ann'",
                "CREATE SCHEMA `other.d`; CREATE TABLE `other.d.t` COPY shop.orders; DROP SCHEMA shop CASCADE"
            })
    void bringsBackTheCatalog(String change) {
        for (int round = 0; round < 2; round++) {
            server.query(change).ok();
            reset();
            assertThat(value("SELECT shop.twice(SUM(total + id)) FROM shop.orders"))
                    .isEqualTo("66");
            assertThat(server.call("POST", ORDERS + ":getIamPolicy", "{}").body())
                    .contains("user:ann");
            assertThat(server.call("GET", "/projects", null).body()).doesNotContain("other");
        }
    }

    @Test
    void theNextCommitFreesTheFiles() throws IOException {
        server.query("INSERT shop.orders VALUES (3, 30); DELETE shop.orders WHERE id = 1")
                .ok();
        reset();
        server.query("CREATE SCHEMA next").ok();
        try (Stream<Path> files = Files.walk(server.get(DataDirectory.class).tables())) {
            assertThat(files.filter(Files::isRegularFile)).hasSize(1);
        }
    }

    @Test
    void thereIsNoBackup() {
        Reply refusal = server.call("GET", "/actuator/backup", null);
        assertThat(refusal.status()).isEqualTo(400);
        assertThat(refusal.body()).contains("An ephemeral server");
    }

    @Test
    void theAuditLogHasEachCommitOnce() {
        Catalog catalog = server.get(Catalog.class);
        for (int count = 1; count <= 2; count++) {
            server.query("CREATE TABLE shop.audited (n INT64); DROP TABLE shop.audited")
                    .ok();
            assertThat(catalog.auditSize("shop.audited")).isEqualTo(count);
            assertThat(catalog.audit("shop.audited", 0, 10)).hasSize(count);
        }
    }

    @Test
    void aVersionThatIsUsedAgainMissesTheCache() {
        for (int total : List.of(100, 200)) {
            server.query("INSERT shop.orders VALUES (3, " + total + ")").ok();
            assertThat(value("SELECT SUM(total) FROM shop.orders")).isEqualTo(String.valueOf(total + 30));
            reset();
        }
    }

    @Test
    void idsCanBeUsedAgain() {
        for (int round = 0; round < 2; round++) {
            assertThat(server.call("GET", TestServer.PROJECT + "/jobs", null)
                            .ok()
                            .path("jobs"))
                    .isEmpty();
            insertJob("mine", "SELECT 1").ok();
            query("INSERT shop.orders VALUES (3, 30)", "\"requestId\": \"mine\"")
                    .ok();
            server.call("POST", ORDERS + "/insertAll", "{\"rows\": [{\"insertId\": \"mine\", \"json\": {\"id\": 4}}]}")
                    .ok();
            assertThat(value("SELECT COUNT(*) FROM shop.orders")).isEqualTo("4");
            reset();
        }
    }

    @Test
    void theStreamingTimelineCountsEachRequestUntilAReset() {
        String request = "{\"rows\": [{\"json\": {\"id\": 4}}]}";
        for (int round = 0; round < 2; round++) {
            server.call("POST", ORDERS + "/insertAll", request).ok();
            assertThat(value("SELECT SUM(total_input_bytes) FROM `region-us`.INFORMATION_SCHEMA.STREAMING_TIMELINE"))
                    .isEqualTo(String.valueOf(request.length()));
            reset();
        }
    }

    @Test
    void jobsThatWereWrittenGo() {
        for (int round = 0; round < 2; round++) {
            insertJob("written", "SELECT 1").ok();
            server.get(JobHistory.class).flush();
            reset();
            assertThat(server.call("GET", TestServer.PROJECT + "/jobs/written", null)
                            .status())
                    .isEqualTo(404);
        }
    }

    @Test
    void anInsertDuringAResetKeepsItsIdOnlyWithItsRow() {
        Runnable insert = () -> server.call(
                        "POST", ORDERS + "/insertAll", "{\"rows\": [{\"insertId\": \"once\", \"json\": {\"id\": 4}}]}")
                .ok();
        for (int round = 0; round < 40; round++) {
            CompletableFuture<Void> racing = CompletableFuture.runAsync(insert);
            LockSupport.parkNanos(round * 100_000L);
            reset();
            racing.join();
            insert.run();
            assertThat(server.call("GET", ORDERS, null).ok().path("numRows").asString())
                    .isEqualTo("3");
            reset();
        }
    }

    @Test
    void anUploadIsForgottenAndItsFileOutlastsOneReset() throws IOException {
        Uploads uploads = server.get(Uploads.class);
        Upload upload = uploads.receive(User.ADMIN, "rows.csv", InputStream.nullInputStream());
        reset();
        assertThatThrownBy(() -> uploads.get(User.ADMIN, upload.id())).hasMessageStartingWith("Not found");
        assertThat(upload.file().path()).exists();
        reset();
        assertThat(upload.file().path()).doesNotExist();
    }

    @Test
    void resultsGo() {
        String job = server.query("SELECT 1").ok().at("/jobReference/jobId").asString();
        JsonNode table = server.call("GET", TestServer.PROJECT + "/jobs/" + job, null)
                .ok()
                .at("/configuration/query/destinationTable");
        String rows = TestServer.PROJECT + "/datasets/" + table.get("datasetId").asString() + "/tables/"
                + table.get("tableId").asString() + "/data";
        server.call("GET", rows, null).ok();
        reset();
        assertThat(server.call("GET", rows, null).status()).isEqualTo(404);
    }

    @Test
    void sessionsTransactionsAndRunningJobsEnd() {
        String session = query(
                        "CREATE TEMP TABLE t AS SELECT 1 AS n; BEGIN TRANSACTION; DELETE shop.orders WHERE id = 1",
                        "\"createSession\": true")
                .ok()
                .at("/sessionInfo/sessionId")
                .asString();
        server.call("POST", ORDERS + "/insertAll", "{\"rows\": [{\"json\": {\"id\": 4}}]}")
                .ok();
        insertJob("blocked", "DELETE shop.orders WHERE id = 2").ok();
        insertJob("endless", "LOOP INSERT shop.orders VALUES (9, 9); END LOOP").ok();
        reset();
        assertThat(server.get(JobRunner.class).unfinishedJobs()).isZero();
        assertThat(query(
                                "COMMIT",
                                "\"connectionProperties\": [{\"key\": \"session_id\", \"value\": \"" + session + "\"}]")
                        .body())
                .contains("has expired");
        assertThat(value("UPDATE shop.orders SET total = 1 WHERE TRUE; SELECT SUM(total) FROM shop.orders"))
                .isEqualTo("2");
    }

    @Test
    void bucketsComeBack() {
        for (String file : List.of("seeded", "added")) {
            server.query("EXPORT DATA OPTIONS (uri = 'gs://files/" + file
                            + "-*.csv', format = 'CSV', overwrite = true) AS SELECT 7")
                    .ok();
        }
        assertThat(value("SELECT SUM(n) FROM shop.outside")).isEqualTo("14");
        reset();
        assertThat(value("SELECT SUM(n) FROM shop.outside")).isEqualTo("5");
    }

    @Test
    void noOtherSiteCanReset() {
        server.query("DELETE shop.orders WHERE id = 1").ok();
        assertThat(server.call("POST", "/coppice/reset", null, "Origin", "https://other.example")
                        .status())
                .isEqualTo(403);
        assertThat(server.call("GET", "/coppice/reset", null).status()).isEqualTo(400);
        assertThat(value("SELECT COUNT(*) FROM shop.orders")).isEqualTo("1");
    }

    @Test
    void anOpenServerAnswersToContainersNamesButToNoSites() throws IOException {
        for (String host : List.of(
                "coppice:8080", "172.18.0.2", "[fd00::2]:80", "host.docker.internal", "db.ci.svc.cluster.local")) {
            assertThat(server.statusLineFor(host, "/projects")).contains("200");
        }
        for (String host : List.of("other.example", "other.example.", "coppice.local.example:8080")) {
            assertThat(server.statusLineFor(host, "/projects")).contains("403");
        }
    }

    @Test
    void aServerThatKeepsItsDataRefuses() {
        Reply reply = TestServer.shared().call("POST", "/coppice/reset", null);
        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.body()).contains("--coppice.ephemeral");
        assertThatThrownBy(() -> new TestServer("--coppice.open-network"))
                .hasMessageContaining("only for a server with --coppice.ephemeral");
    }
}
