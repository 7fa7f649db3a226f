package dev.coppice.rpc;

import static dev.coppice.rpc.SessionReader.assertFails;
import static dev.coppice.rpc.SessionReader.ids;
import static dev.coppice.rpc.SessionReader.of;
import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamRequest;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamResponse;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.protobuf.util.Timestamps;
import dev.coppice.testing.StorageClients;
import dev.coppice.testing.TestServer;
import dev.coppice.type.Micros;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Which rows a read session has, and how its streams share them. */
class ReadStreamsTest {
    private static final TestServer SERVER = TestServer.shared();
    private static final int ROWS = 12_000;
    private static SessionReader reader;

    @BeforeAll
    static void start() {
        reader = new SessionReader(new StorageClients(SERVER));
        // The middle partition's file has another column than its neighbours.
        run("""
                CREATE SCHEMA streams;
                CREATE TABLE streams.t PARTITION BY RANGE_BUCKET(id, GENERATE_ARRAY(0, 12000, 4000)) CLUSTER BY id AS
                SELECT id, [id, -id] AS pair FROM UNNEST(GENERATE_ARRAY(0, 11999)) AS id WHERE id NOT BETWEEN 4000 AND 7999;
                ALTER TABLE streams.t ADD COLUMN late STRING;
                INSERT streams.t SELECT id, [id, -id], 'late' FROM UNNEST(GENERATE_ARRAY(4000, 7999)) AS id;
                CREATE FUNCTION streams.is_odd(n INT64) AS (MOD(n, 2) = 1);
                CREATE FUNCTION streams.most() AS ((SELECT MAX(id) FROM streams.t))""");
    }

    @AfterAll
    static void stop() {
        reader.close();
    }

    private static JsonNode run(String sql) {
        return SERVER.query(sql).ok();
    }

    private static List<Long> idsWhere(LongPredicate test) {
        return LongStream.range(0, ROWS).filter(test).boxed().toList();
    }

    private static SplitReadStreamResponse split(ReadStream stream, double fraction) {
        return reader.client.splitReadStream(SplitReadStreamRequest.newBuilder()
                .setName(stream.getName())
                .setFraction(fraction)
                .build());
    }

    @Test
    void streamsSplitAndResumeInOneOrder() {
        String many = LongStream.range(0, 400)
                .mapToObj(n -> String.valueOf(11_999 - 29 * n))
                .collect(Collectors.joining(","));
        Map<String, LongPredicate> restrictions = Map.of(
                " ",
                id -> true,
                "id >= 1234 AND id < 9000 -- a comment",
                id -> id >= 1234 && id < 9000,
                "MOD(id, 3) = 0 OR late IS NOT NULL",
                id -> id % 3 == 0 || id / 4000 == 1,
                "id + 1 IN (9001, 8, 5000, 7, 6, 11000, 5, 4)",
                id -> List.of(9001L, 8L, 5000L, 7L, 6L, 11_000L, 5L, 4L).contains(id + 1),
                "id IN (" + many + ")",
                id -> id >= 428 && (11_999 - id) % 29 == 0,
                "-77 IN UNNEST(pair) OR DIV(100, id + 1) > 9",
                id -> id == 77 || id < 10,
                "streams.is_odd(id) AND CURRENT_DATE() > '2020-01-01'",
                id -> id % 2 == 1);
        Random random = new Random(20);
        new TreeMap<>(restrictions).forEach((restriction, test) -> {
            ReadSession session = reader.open(of("streams.t", restriction, "id"), 2);
            assertThat(ids(reader.rows(session))).as(restriction).isEqualTo(idsWhere(test));
            session.getStreamsList().forEach(stream -> checkParts(session, stream, random, 2));
        });
    }

    private static List<Long> checkParts(ReadSession session, ReadStream stream, Random random, int depth) {
        List<Long> all = ids(reader.rows(session, stream, 0));
        int offset = random.nextInt(all.size() + 1);
        assertThat(ids(reader.rows(session, stream, offset))).isEqualTo(all.subList(offset, all.size()));
        SplitReadStreamResponse parts = split(stream, random.nextDouble());
        if (depth > 0 && parts.hasPrimaryStream()) {
            assertThat(Iterables.concat(
                            checkParts(session, parts.getPrimaryStream(), random, depth - 1),
                            checkParts(session, parts.getRemainderStream(), random, depth - 1)))
                    .containsExactlyElementsOf(all);
        }
        return all;
    }

    @Test
    void chanceIsSettledOnce() {
        ReadSession sampled = sample(25);
        ReadSession drawn = reader.open(of("streams.t", "RAND() < 0.25", "id"));
        for (ReadSession session : List.of(sampled, drawn)) {
            assertThat(checkParts(session, session.getStreams(0), new Random(1), 1))
                    .doesNotHaveDuplicates()
                    .hasSize((int) session.getEstimatedRowCount())
                    .hasSizeBetween(2500, 3500);
        }
        assertThat(sample(0).getStreamsList()).isEmpty();
        assertFails(INVALID_ARGUMENT, "[0, 100]", () -> sample(Double.NaN));
    }

    private static ReadSession sample(double percent) {
        ReadSession.Builder session = of("streams.t", "", "id");
        session.getReadOptionsBuilder().setSamplePercentage(percent);
        return reader.open(session);
    }

    @Test
    void streamsAreAsManyAsPreferredAndTellTheirProgress() {
        ReadSession session = reader.open(of("streams.t", "", "id"), 5);
        assertThat(session.getEstimatedTotalBytesScanned()).isEqualTo(8L * ROWS);
        assertThat(session.getStreamsList()).hasSize(5).allSatisfy(stream -> {
            assertThat(reader.rows(session, stream, 0)).hasSizeBetween(2200, 2600);
            double reached = 0;
            for (ReadRowsResponse message : reader.messages(stream, 0)) {
                assertThat(message.hasArrowSchema()).isEqualTo(reached == 0);
                assertThat(message.getStats().getProgress().getAtResponseStart())
                        .isEqualTo(reached);
                reached = message.getStats().getProgress().getAtResponseEnd();
            }
            assertThat(reached).isOne();
        });
    }

    @Test
    void aRestrictionPrunes() {
        ReadSession session = reader.open(of("streams.t", "id = 5000"), 10);
        assertThat(session.getEstimatedRowCount()).isBetween(1L, 200L);
        assertThat(reader.rows(session)).hasToString("[[5000, [5000,-5000], late]]");
        assertThat(split(session.getStreams(0), 0.5)).isEqualTo(SplitReadStreamResponse.getDefaultInstance());
        for (String none : List.of("id > 20000", "FALSE", "NULL")) {
            assertThat(reader.open(of("streams.t", none)).getStreamsList()).isEmpty();
        }
    }

    @Test
    void aRestrictionIsOneConditionOnTheTablesRows() {
        Map.of(
                        "TRUE) OR (TRUE", "Syntax error",
                        "TRUE; DROP TABLE streams.t", "Syntax error",
                        "TRUE UNION ALL SELECT 1", "Syntax error",
                        "id IN (SELECT 1)", "cannot have a subquery",
                        "EXISTS(FROM streams.t)", "cannot have a subquery",
                        "id = streams.most()", "reads a table",
                        "SUM(id) > 1", "SUM",
                        "id", "BOOL",
                        "id = @p", "parameter",
                        "nope = 1", "Unrecognized name: nope")
                .forEach((restriction, error) ->
                        assertFails(INVALID_ARGUMENT, error, () -> reader.open(of("streams.t", restriction))));
        assertFails(INVALID_ARGUMENT, "1 MB", () -> reader.open(of("streams.t", " ".repeat(1 + (1 << 20)))));
        assertFails(INVALID_ARGUMENT, "division by zero", () -> reader.rows(of("streams.t", "1 / (id - 9000) > 0")));
    }

    @Test
    void aWrongPlaceIsRefused() {
        ReadStream stream = reader.open(of("streams.t", "id < 10")).getStreams(0);
        assertThat(reader.messages(stream, 10)).isEmpty();
        assertFails(FAILED_PRECONDITION, "past the end", () -> reader.messages(stream, 11));
        assertFails(INVALID_ARGUMENT, "negative", () -> reader.messages(stream, -1));
        assertFails(INVALID_ARGUMENT, "between 0 and 1", () -> split(stream, 1));
        for (String end : List.of("9", "x")) {
            ReadStream other =
                    stream.toBuilder().setName(stream.getName() + end).build();
            assertFails(NOT_FOUND, "no such stream", () -> reader.messages(other, 0));
        }
        assertFails(INVALID_ARGUMENT, "name must be", () -> reader.messages(ReadStream.getDefaultInstance(), 0));
        assertFails(INVALID_ARGUMENT, "negative", () -> reader.open(of("streams.t"), -1));
        assertFails(
                INVALID_ARGUMENT,
                "data_format",
                () -> reader.open(of("streams.t").clearDataFormat()));
    }

    @Test
    void onlyStoredRowsCanBeRead() {
        run("""
                CREATE VIEW streams.v AS SELECT 1 AS a;
                CREATE EXTERNAL TABLE streams.e (a INT64) OPTIONS (format = 'CSV', uris = ['gs://streams/*.csv']);
                CREATE SNAPSHOT TABLE streams.snap CLONE streams.t;
                CREATE TABLE streams.twin CLONE streams.t""");
        assertFails(INVALID_ARGUMENT, "has type VIEW", () -> reader.open(of("streams.v")));
        assertFails(INVALID_ARGUMENT, "has type EXTERNAL", () -> reader.open(of("streams.e")));
        assertFails(INVALID_ARGUMENT, "wildcard", () -> reader.open(of("streams.t*")));
        assertFails(NOT_FOUND, "streams.nope", () -> reader.open(of("streams.nope")));
        assertThat(ids(reader.rows(of("streams.snap")))).isEqualTo(idsWhere(id -> true));
        assertThat(ids(reader.rows(of("streams.twin$4000")))).isEqualTo(idsWhere(id -> id / 4000 == 1));
    }

    @Test
    void partitionTimeCanBeSelectedAndRequired() {
        run("""
                CREATE TABLE streams.daily (id INT64) PARTITION BY _PARTITIONDATE OPTIONS (require_partition_filter = TRUE);
                INSERT streams.daily (_PARTITIONTIME, id) VALUES ('1970-01-02', 1), ('1970-01-03', 2)""");
        assertFails(INVALID_ARGUMENT, "without a filter", () -> reader.open(of("streams.daily")));
        String second = "_PARTITIONDATE = '1970-01-03'";
        assertThat(reader.rows(of("streams.daily", second))).containsExactly(List.of(2L));
        assertThat(reader.rows(of("streams.daily", second, "_partitiondate", "_PARTITIONTIME", "id")))
                .containsExactly(List.of(2L, 2 * Micros.PER_DAY, 2));
    }

    @Test
    void aSnapshotTimeGivesThatVersion() {
        run("CREATE TABLE streams.changing AS SELECT 1 AS id");
        long micros = run("SELECT UNIX_MICROS(CURRENT_TIMESTAMP())")
                .at("/rows/0/f/0/v")
                .asLong();
        ReadSession.Builder then = of("streams.changing");
        then.getTableModifiersBuilder().setSnapshotTime(Timestamps.fromMicros(micros));
        run("CREATE OR REPLACE TABLE streams.changing AS SELECT 2 AS id, 3 AS more");
        assertThat(reader.rows(then)).containsExactly(List.of(1L));
        assertThat(reader.rows(of("streams.changing@0"))).containsExactly(List.of(1L));
        run("DROP TABLE streams.changing");
        assertThat(reader.rows(then)).containsExactly(List.of(1L));
        then.getTableModifiersBuilder().setSnapshotTime(Timestamps.fromMicros(micros + Micros.PER_DAY));
        assertFails(INVALID_ARGUMENT, "in the future", () -> reader.open(then));
    }

    @Test
    void aResultKeepsItsOrder() {
        String result = resultOf(run("SELECT id, STRUCT(1, 2) AS s FROM streams.t ORDER BY id DESC"));
        List<Long> descending = Lists.reverse(idsWhere(id -> true));
        assertThat(reader.open(of(result)).getStreamsList()).hasSize(1);
        assertThat(ids(reader.rows(reader.open(of(result).setDataFormat(DataFormat.AVRO), 3))))
                .isEqualTo(descending);
        assertThat(ids(reader.rows(of(result, "id < 3 AND RAND() < 2")))).containsExactly(2L, 1L, 0L);
        assertThat(reader.rows(of(result, "id < 2", "s._field_2")))
                .hasToString("[[{\"_field_2\":2}], [{\"_field_2\":2}]]");
        assertThat(reader.open(of(resultOf(run("SELECT id FROM streams.t LIMIT 0"))))
                        .getStreamsList())
                .isEmpty();
    }

    @Test
    void aFunctionsSubqueryKeepsAResultsOrder() {
        String evens =
                LongStream.range(0, 40).mapToObj(n -> "SELECT " + 2 * n).collect(Collectors.joining(" UNION ALL "));
        run("CREATE FUNCTION streams.is_listed(n INT64) AS (n IN (" + evens + "))");
        String result = resultOf(run("SELECT id FROM streams.t WHERE id < 8 ORDER BY id DESC"));
        assertThat(ids(reader.rows(of(result, "streams.is_listed(id)")))).containsExactly(6L, 4L, 2L, 0L);
    }

    @Test
    void onlyALargeResultThatIsNotSortedHasSeveralStreams() {
        String query = "SELECT id FROM streams.t, UNNEST(GENERATE_ARRAY(1, 20))";
        Map.of(query, 2, query + " ORDER BY id", 1).forEach((sql, streams) -> {
            JsonNode reply = run(sql);
            assertThat(reply.get("rows")).hasSize(1000);
            assertThat(reply.get("pageToken").asString()).isEqualTo("1000");
            assertThat(reader.client
                            .createReadSession(
                                    "projects/my-project", of(resultOf(reply)).build(), 8)
                            .getStreamsList())
                    .hasSize(streams);
        });
    }

    private static String resultOf(JsonNode reply) {
        JsonNode table = SERVER.call(
                        "GET",
                        TestServer.PROJECT + "/jobs/"
                                + reply.at("/jobReference/jobId").asString(),
                        null)
                .ok()
                .at("/configuration/query/destinationTable");
        return table.get("datasetId").asString() + "." + table.get("tableId").asString();
    }
}
