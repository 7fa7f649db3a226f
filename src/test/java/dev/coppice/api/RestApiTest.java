package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RestApiTest {
    private static final String DATASET = PROJECT + "/datasets/rest";
    private static final String TABLES = DATASET + "/tables";

    private final TestServer server = TestServer.shared();

    @BeforeEach
    void createDataset() {
        server.call("DELETE", DATASET + "?deleteContents=true", null);
        post(PROJECT + "/datasets", "{'datasetReference': {'datasetId': 'rest'}}")
                .ok();
    }

    @Test
    void aSecondDatasetOfOneNameIsADuplicate() {
        Reply again = post(PROJECT + "/datasets", "{'datasetReference': {'datasetId': 'rest'}}");
        assertThat(again.status()).isEqualTo(409);
        assertThat(again.reason()).isEqualTo("duplicate");
        assertThat(again.json().at("/error/message").asString()).isEqualTo("Already Exists: Dataset my-project:rest");
    }

    @Test
    void aDatasetWithTablesIsStillInUse() {
        server.query("CREATE TABLE rest.t (a INT64)").ok();
        assertThat(server.call("DELETE", DATASET, null).reason()).isEqualTo("resourceInUse");
        assertThat(server.call("DELETE", DATASET + "?deleteContents=true", null).status())
                .isEqualTo(204);
        assertThat(get(DATASET).reason()).isEqualTo("notFound");
    }

    @Test
    void aTableShowsItsClusteringAndItsNewCount() {
        server.query("CREATE TABLE rest.t (name STRING) CLUSTER BY name; INSERT rest.t VALUES ('a'), ('b')")
                .ok();
        JsonNode table = get(TABLES + "/t").ok();
        assertThat(table.at("/clustering/fields/0").asString()).isEqualTo("name");
        assertThat(table.has("timePartitioning")).isFalse();
        assertThat(table.get("numRows").asString()).isEqualTo("2");
        assertThat(table.get("numBytes").asString()).isEqualTo("6");
    }

    @Test
    void aPatchMayComeGzippedAndAsAPost() throws IOException {
        server.query("CREATE TABLE rest.t (a INT64) OPTIONS (labels = [('old', 'x'), ('kept', 'y')])")
                .ok();
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(json("{'description': 'new', 'labels': {'old': null}}").getBytes(StandardCharsets.UTF_8));
        }
        JsonNode table = server.send(
                        "POST",
                        TABLES + "/t",
                        zipped.toByteArray(),
                        "Content-Encoding",
                        "gzip",
                        "X-HTTP-Method-Override",
                        "PATCH")
                .ok();
        assertThat(table.get("description").asString()).isEqualTo("new");
        assertThat(table.get("labels")).hasToString("{\"kept\":\"y\"}");
    }

    @Test
    void aPatchWithAnOldEtagChangesNothing() {
        server.query("CREATE TABLE rest.t (a INT64)").ok();
        String etag = get(TABLES + "/t").ok().get("etag").asString();
        server.call("PATCH", TABLES + "/t", json("{'description': 'first'}"), "If-Match", etag)
                .ok();
        assertThat(server.call("PATCH", TABLES + "/t", json("{'description': 'second'}"), "If-Match", etag)
                        .status())
                .isEqualTo(412);
        assertThat(get(TABLES + "/t").ok().get("description").asString()).isEqualTo("first");
    }

    @Test
    void aPatchMayAddAColumnButNotChangeOne() {
        server.query("CREATE TABLE rest.t AS SELECT 1 AS a").ok();
        server.call(
                        "PATCH",
                        TABLES + "/t",
                        json(
                                "{'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]}}"))
                .ok();
        assertThat(get(TABLES + "/t/data").ok().get("rows")).hasToString(json("[{'f':[{'v':'1'},{'v':null}]}]"));
        assertThat(server.call(
                                "PATCH",
                                TABLES + "/t",
                                json("{'schema': {'fields': [{'name': 'a', 'type': 'STRING'}]}}"))
                        .body())
                .contains("Field a has changed type from INTEGER to STRING");
    }

    @Test
    void aJobNamesAnAnonymousTableThatCanBeListedAndQueried() {
        JsonNode job = finished("anonymous", "SELECT n FROM UNNEST([3, 1, 2]) AS n ORDER BY n");
        JsonNode table = job.at("/configuration/query/destinationTable");
        String dataset = table.get("datasetId").asString();
        String name = table.get("tableId").asString();
        JsonNode page = get(PROJECT + "/datasets/" + dataset + "/tables/" + name + "/data?startIndex=1&maxResults=1")
                .ok();
        assertThat(page.get("rows")).hasToString(json("[{'f':[{'v':'2'}]}]"));
        assertThat(page.get("pageToken").asString()).isEqualTo("2");
        assertThat(firstValue(server.query("SELECT SUM(n) FROM " + dataset + "." + name)))
                .isEqualTo("6");
    }

    @Test
    void noRowsAreSentWhereNoneAreAskedFor() {
        finished("countOnly", "SELECT n FROM UNNEST([1, 2]) AS n");
        JsonNode reply = get(PROJECT + "/queries/countOnly?maxResults=0").ok();
        assertThat(reply.get("totalRows").asString()).isEqualTo("2");
        assertThat(reply.at("/schema/fields/0/name").asString()).isEqualTo("n");
        assertThat(reply.has("rows")).isFalse();
    }

    @Test
    void timestampsAreEncodedAlikeAtEveryDepth() {
        finished("times", "SELECT t, [t], STRUCT(t) FROM (SELECT TIMESTAMP '2026-10-21 13:14:15.123456' AS t)");
        Map.of(
                        "",
                        "1.792588455123456E9",
                        "formatOptions.useInt64Timestamp=true",
                        "1792588455123456",
                        "formatOptions.timestampOutputFormat=ISO8601_STRING",
                        "2026-10-21T13:14:15.123456Z")
                .forEach((option, text) -> {
                    JsonNode cells =
                            get(PROJECT + "/queries/times?" + option).ok().at("/rows/0/f");
                    assertThat(Stream.of("/0/v", "/1/v/0/v", "/2/v/f/0/v")
                                    .map(path -> cells.at(path).asString()))
                            .containsOnly(text);
                });
    }

    @Test
    void aLargeResultIsPagedFromDiskInOrder() {
        finished("large", "SELECT n, REPEAT('x', 100) FROM UNNEST(GENERATE_ARRAY(0, 149999)) AS n ORDER BY n");
        JsonNode page =
                get(PROJECT + "/queries/large?pageToken=131000&maxResults=200").ok();
        assertThat(page.get("totalRows").asString()).isEqualTo("150000");
        assertThat(page.get("rows").valueStream().map(row -> row.at("/f/0/v").asInt()))
                .containsExactlyElementsOf(
                        IntStream.range(131_000, 131_200).boxed().toList());
    }

    @Test
    void aRequestThatIsSentAgainHasOneEffect() {
        server.query("CREATE TABLE rest.t (a INT64)").ok();
        String request = "{'query': 'INSERT rest.t VALUES (1)', 'requestId': 'once', 'timeoutMs': 100000}";
        assertThat(post(PROJECT + "/queries", request).ok().get("jobReference"))
                .isEqualTo(post(PROJECT + "/queries", request).ok().get("jobReference"));
        finished("insertOnce", "INSERT rest.t VALUES (2)");
        assertThat(insertJob("insertOnce", "INSERT rest.t VALUES (2)").reason()).isEqualTo("duplicate");
        assertThat(firstValue(server.query("SELECT COUNT(*) FROM rest.t"))).isEqualTo("2");
    }

    @Test
    void aFailedJobIsAReplyOf200AndAFailedQueryIsNot() {
        JsonNode job = finished("failing", "SELECT nope");
        assertThat(job.at("/status/errorResult/reason").asString()).isEqualTo("invalidQuery");
        assertThat(job.at("/status/errors/0/message").asString()).isEqualTo("Unrecognized name: nope at [1:8]");
        assertThat(server.query("SELECT nope").status()).isEqualTo(400);
        assertThat(server.query("SELECT * FROM rest.missing")
                        .json()
                        .at("/error/message")
                        .asString())
                .isEqualTo("Not found: Table my-project:rest.missing was not found in location US");
    }

    @Test
    void aDryRunHasTheFigureOfTheRunAndNoJob() {
        server.query(
                        "CREATE TABLE rest.t PARTITION BY d AS SELECT d, 'abc' AS s FROM UNNEST(GENERATE_DATE_ARRAY('2020-01-01', '2020-01-10')) AS d")
                .ok();
        String sql = "SELECT s FROM rest.t WHERE d > DATE(2020, 1, 8)";
        JsonNode dry = post(PROJECT + "/jobs", "{'configuration': {'dryRun': true, 'query': {'query': '" + sql + "'}}}")
                .ok();
        JsonNode run = finished("afterDryRun", sql).at("/statistics/query");
        assertThat(dry.get("jobReference").has("jobId")).isFalse();
        assertThat(dry.at("/statistics/query/totalBytesProcessed")).isEqualTo(run.get("totalBytesProcessed"));
        assertThat(Stream.of(
                                "/totalBytesProcessed",
                                "/totalBytesBilled",
                                "/totalPartitionsProcessed",
                                "/referencedTables/0/tableId")
                        .map(path -> run.at(path).asString()))
                .containsExactly("26", "10485760", "2", "t");
        assertThat(post(PROJECT + "/queries", "{'query': '" + sql + " ', 'maximumBytesBilled': '1000'}")
                        .body())
                .contains("Query exceeded limit for bytes billed: 1000. 10485760 or higher required.");
    }

    @Test
    void aRunawayJoinStopsOnCancelAndOnItsTimeout() {
        String runaway =
                "WITH n AS (SELECT * FROM UNNEST(GENERATE_ARRAY(1, 100000)) AS i) SELECT COUNTIF(a.i + b.i = c.i * 7) FROM n a, n b, n c WHERE a.i * b.i > c.i";
        insertJob("runaway", runaway).ok();
        assertThat(get(PROJECT + "/queries/runaway?timeoutMs=300")
                        .ok()
                        .get("jobComplete")
                        .asBoolean())
                .isFalse();
        post(PROJECT + "/jobs/runaway/cancel", "{}").ok();
        assertThat(get(PROJECT + "/queries/runaway?timeoutMs=60000").body())
                .contains("stopped", "User requested cancellation");
        assertThat(post(PROJECT + "/queries", "{'query': '" + runaway + "', 'jobTimeoutMs': '200', 'timeoutMs': 60000}")
                        .body())
                .contains("timed out");
    }

    @Test
    void jobsAreListedNewestFirstWithTheirChildrenApart() {
        finished("script", "SELECT 1; SELECT 2");
        JsonNode newest = get(PROJECT + "/jobs?maxResults=1").ok().at("/jobs/0");
        assertThat(newest.at("/jobReference/jobId").asString()).isEqualTo("script");
        assertThat(get(PROJECT + "/jobs?parentJobId=script")
                        .ok()
                        .get("jobs")
                        .valueStream()
                        .map(job -> job.at("/configuration/query/query").asString()))
                .containsExactly("SELECT 2", "SELECT 1");
    }

    @Test
    void aRoutineFromTheApiCanBeCalled() {
        post(DATASET + "/routines", """
                {'routineReference': {'routineId': 'twice'}, 'routineType': 'SCALAR_FUNCTION', 'definitionBody': 'x * 2',
                 'arguments': [{'name': 'x', 'dataType': {'typeKind': 'INT64'}}]}""").ok();
        assertThat(firstValue(server.query("SELECT rest.twice(21)"))).isEqualTo("42");
        assertThat(get(DATASET + "/routines")
                        .ok()
                        .at("/routines/0/arguments/0/dataType/typeKind")
                        .asString())
                .isEqualTo("INT64");
        assertThat(post(DATASET + "/routines", "{'routineReference': {'routineId': 'bad'}, 'definitionBody': 'y'}")
                        .body())
                .contains("Unrecognized name: y");
    }

    @Test
    void anAggregateFunctionKeepsWhichArgumentsAreConstants() {
        String url = DATASET + "/routines";
        JsonNode made = post(url, """
                {'routineReference': {'routineId': 'scaled'}, 'routineType': 'AGGREGATE_FUNCTION', 'definitionBody': 'SUM(x) * n',
                 'arguments': [{'name': 'x', 'dataType': {'typeKind': 'INT64'}, 'isAggregate': true},
                               {'name': 'n', 'dataType': {'typeKind': 'INT64'}, 'isAggregate': false}]}""").ok();
        assertThat(made.at("/arguments/1/isAggregate").asBoolean(true)).isFalse();
        assertThat(firstValue(server.query("SELECT rest.scaled(x, 7) FROM UNNEST([2, 4]) AS x")))
                .isEqualTo("42");
        server.query("DROP FUNCTION rest.scaled");
    }

    @Test
    void badRequestsNameTheirCauseAndAreNeverRetried() {
        Map.of(
                        "{'query': ",
                        "Invalid JSON",
                        "[]",
                        "Required parameter is missing: query",
                        "{'query': {}}",
                        "Invalid JSON",
                        "{'query': 'SELECT 1', 'continuous': true}",
                        "The field continuous is not supported",
                        "{'query': 'SELECT 1', 'useLegacySql': true}",
                        "Legacy SQL is not supported",
                        "{'query': 'SELECT 1', 'maxResults': 'many'}",
                        "Invalid value for maxResults: many",
                        "{'query': 'SELECT 1', 'labels': {'Bad': 'x'}}",
                        "has invalid characters",
                        "{'query': '" + " ".repeat(17 << 20) + "'}",
                        "Request payload size exceeds the limit")
                .forEach((body, cause) -> {
                    Reply reply = post(PROJECT + "/queries", body);
                    assertThat(reply.status()).isEqualTo(400);
                    assertThat(reply.body()).contains(cause);
                });

        assertThat(get(PROJECT + "/datasets?maxResults=x").reason()).isEqualTo("invalid");
    }

    @Test
    void thePublicProjectIsReadOnly() {
        assertThat(server.query("DROP TABLE `bigquery-public-data.stackoverflow.tags`")
                        .status())
                .isEqualTo(403);
        assertThat(server.call("DELETE", "/bigquery/v2/projects/bigquery-public-data/datasets/stackoverflow", null)
                        .status())
                .isEqualTo(403);
    }

    private JsonNode finished(String id, String sql) {
        insertJob(id, sql).ok();
        get(PROJECT + "/queries/" + id + "?maxResults=0&timeoutMs=100000");
        return get(PROJECT + "/jobs/" + id).ok();
    }

    private Reply insertJob(String id, String sql) {
        Object job =
                Map.of("jobReference", Map.of("jobId", id), "configuration", Map.of("query", Map.of("query", sql)));
        return server.call("POST", PROJECT + "/jobs", Wire.JSON.writeValueAsString(job));
    }

    private Reply get(String path) {
        return server.call("GET", path, null);
    }

    private Reply post(String path, String body) {
        return server.call("POST", path, json(body));
    }

    private static String firstValue(Reply reply) {
        return reply.ok().at("/rows/0/f/0/v").asString();
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
