package dev.coppice.rpc;

import static com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation.DEFAULT_VALUE;
import static com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation.NULL_VALUE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import com.google.api.core.ApiFuture;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.ArrowRecordBatch;
import com.google.cloud.bigquery.storage.v1.ArrowSchema;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.Exceptions;
import com.google.cloud.bigquery.storage.v1.FlushRowsRequest;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.JsonStreamWriter;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.cloud.bigquery.storage.v1.StorageError;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.cloud.bigquery.storage.v1.StreamWriter;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.cloud.bigquery.storage.v1.WriteStreamView;
import com.google.common.collect.ImmutableList;
import com.google.protobuf.ByteString;
import com.google.protobuf.Int64Value;
import com.google.protobuf.StringValue;
import dev.coppice.testing.Arrows;
import dev.coppice.testing.Protos;
import dev.coppice.testing.StorageClients;
import dev.coppice.testing.TestServer;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.json.JSONArray;
import org.json.JSONObject;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The Write API, as Google's Java client meets it. */
@Timeout(60)
class WriteApiTest {
    private static final Protos IDS = Protos.of("int64 id");
    private static final TestServer SERVER = TestServer.shared();
    private static StorageClients clients;
    private static BigQueryWriteClient client;

    @BeforeAll
    static void connect() {
        SERVER.query("CREATE SCHEMA written").ok();
        clients = new StorageClients(SERVER);
        client = clients.write();
    }

    @AfterAll
    static void disconnect() {
        client.close();
        clients.close();
        SERVER.query("DROP SCHEMA written CASCADE").ok();
    }

    private static String table(String name, String definition) {
        SERVER.query("CREATE TABLE written." + name + " " + definition).ok();
        return "projects/my-project/datasets/written/tables/" + name;
    }

    private static String stream(String table, WriteStream.Type type) {
        return client.createWriteStream(
                        table, WriteStream.newBuilder().setType(type).build())
                .getName();
    }

    private static StreamWriter.Builder writer(String stream, Protos rows) {
        return StreamWriter.newBuilder(stream, client).setWriterSchema(rows.schema());
    }

    /** In the order of their text. */
    private static List<String> rows(String table) {
        return SERVER.query("SELECT FORMAT('%t', t) FROM written." + table + " t ORDER BY 1")
                .ok()
                .path("rows")
                .valueStream()
                .map(row -> row.at("/f/0/v").asString())
                .toList();
    }

    private static Throwable failure(ApiFuture<?> append) {
        return catchThrowable(append::get).getCause();
    }

    private static JSONArray json(String rows) {
        return new JSONArray("[" + rows + "]");
    }

    @Test
    void jsonWriterRoundTripsEveryType() throws Exception {
        String table = table("types", """
                (b BOOL, i INT64 NOT NULL, f FLOAT64, n NUMERIC, big BIGNUMERIC, s STRING, y BYTES, d DATE, t TIME,
                dt DATETIME, ts TIMESTAMP, v INTERVAL, j JSON, a ARRAY<NUMERIC>,
                r STRUCT<Inner_ ARRAY<STRUCT<x INT64, dt DATETIME>>>, `Größe in cm` INT64)""");
        JSONObject full = new JSONObject("""
                {b: true, i: -9223372036854775808, f: 1.5, n: "-99999999999999999999999999999.999999999",
                big: "0.00000000000000000000000000000000000001", s: "é😀", y: [0, 97], d: 19782, t: "23:59:59.999999",
                dt: "9999-12-31T23:59:59.999999", ts: "0001-01-01 00:00:00.000001", v: "1-2 3 4:5:6", j: '{"b": 1, "a": 2}',
                a: ["1.5", "2"], r: {inner_: [{x: 1, dt: "0001-01-01T00:00:00"}, {}]}, "größe in cm": 180}""");
        try (JsonStreamWriter writer =
                JsonStreamWriter.newBuilder(table, client).build()) {
            AppendRowsResponse response =
                    writer.append(json("{i: 0}").put(full)).get();
            assertThat(response.getAppendResult().hasOffset()).isFalse();
            assertThat(response.hasUpdatedSchema()).isFalse();
        }
        assertThat(rows("types"))
                .containsExactly(
                        "(NULL, 0" + ", NULL".repeat(11) + ", [], NULL, NULL)",
                        "(true, -9223372036854775808, 1.5, -99999999999999999999999999999.999999999,"
                                + " 0.00000000000000000000000000000000000001, é😀, \\x00a, 2024-02-29, 23:59:59.999999,"
                                + " 9999-12-31 23:59:59.999999, 0001-01-01 00:00:00.000001+00, 1-2 3 4:5:6,"
                                + " {\"a\":2,\"b\":1}, [1.5, 2], ([(1, 0001-01-01 00:00:00), (NULL, NULL)]), 180)");
    }

    @Test
    void describesAStreamInEachView() {
        String table =
                table("described", "(s STRING(3) DEFAULT 'x' OPTIONS (description = 'd'), n ARRAY<NUMERIC(5, 2)>)");
        WriteStream made = client.createWriteStream(
                table,
                WriteStream.newBuilder().setType(WriteStream.Type.PENDING).build());
        assertThat(made.getTableSchema().getFieldsList().toString().replaceAll("\\s+", " "))
                .isEqualTo("[name: \"s\" type: STRING mode: NULLABLE description: \"d\" max_length: 3"
                        + " default_value_expression: \"\\'x\\'\" ,"
                        + " name: \"n\" type: NUMERIC mode: REPEATED precision: 5 scale: 2 ]");
        assertThat(made.hasCommitTime()).isFalse();
        assertThat(client.getWriteStream(made.getName()))
                .isEqualTo(made.toBuilder().clearTableSchema().build());
        assertThat(client.getWriteStream(GetWriteStreamRequest.newBuilder()
                        .setName(made.getName())
                        .setView(WriteStreamView.FULL)
                        .build()))
                .isEqualTo(made);
        WriteStream always = client.getWriteStream(table + "/streams/_default");
        assertThat(always.getType()).isEqualTo(WriteStream.Type.COMMITTED);
        assertThat(always.getCommitTime()).isEqualTo(always.getCreateTime());
        assertThat(always.getLocation()).isEqualTo("us");
        assertThatThrownBy(() -> stream(table, WriteStream.Type.TYPE_UNSPECIFIED))
                .hasMessageContaining("type must be");
        assertThatThrownBy(() -> client.getWriteStream(table)).hasMessageContaining("INVALID_ARGUMENT");
        assertThat(Exceptions.toStorageException(catchThrowable(() -> client.getWriteStream(table + "/streams/x"))))
                .isInstanceOf(Exceptions.StreamNotFound.class);
    }

    @Test
    void theTimelineCountsAppendsByTypeAndOutcome() throws Exception {
        String table = table("tallied", "(id INT64 NOT NULL)");
        try (StreamWriter own =
                        writer(stream(table, WriteStream.Type.PENDING), IDS).build();
                StreamWriter always = writer(table + "/streams/_default", IDS).build()) {
            own.append(IDS.rows("id: 1", "id: 2"), 0).get();
            own.append(IDS.rows("id: 3"), 2).get();
            assertThat(failure(own.append(IDS.rows("id: 4"), 9))).isInstanceOf(Exceptions.OffsetOutOfRange.class);
            assertThat(failure(always.append(IDS.rows("id: 5", "")))).hasMessageContaining("row_errors");
        }
        // A row takes two bytes, and two more if it has an id.
        SERVER.query("""
                CREATE TABLE written.timeline AS
                SELECT stream_type, error_code, SUM(total_requests) a, SUM(total_rows) b, SUM(total_input_bytes) c
                FROM `region-us`.INFORMATION_SCHEMA.WRITE_API_TIMELINE WHERE table_id = 'tallied' GROUP BY 1, 2;
                ASSERT NOT EXISTS (FROM `region-us`.INFORMATION_SCHEMA.STREAMING_TIMELINE |> WHERE table_id = 'tallied')""").ok();
        assertThat(rows("timeline"))
                .containsExactly(
                        "(DEFAULT, INVALID_ARGUMENT, 1, 2, 6)",
                        "(PENDING, OK, 2, 3, 12)",
                        "(PENDING, OUT_OF_RANGE, 1, 1, 4)");
    }

    @Test
    void committedStreamTakesEachOffsetOnce() throws Exception {
        String stream = stream(table("once", "(id INT64)"), WriteStream.Type.COMMITTED);
        try (StreamWriter writer = writer(stream, IDS).build()) {
            ApiFuture<AppendRowsResponse> first = writer.append(IDS.rows("id: 1", "id: 2"), 0);
            ApiFuture<AppendRowsResponse> again = writer.append(IDS.rows("id: 1", "id: 2"), 0);
            ApiFuture<AppendRowsResponse> beyond = writer.append(IDS.rows("id: 9"), 9);
            ApiFuture<AppendRowsResponse> atEnd = writer.append(IDS.rows("id: 3"));
            assertThat(first.get().getAppendResult().getOffset()).isEqualTo(Int64Value.of(0));
            assertThat(first.get().getAppendResult().hasOffset()).isTrue();
            assertThat(failure(again))
                    .isInstanceOfSatisfying(
                            Exceptions.OffsetAlreadyExists.class,
                            e -> assertThat(tuple(
                                            e.getStatus().getCode(),
                                            e.getStreamName(),
                                            e.getExpectedOffset(),
                                            e.getActualOffset()))
                                    .isEqualTo(tuple(Status.Code.ALREADY_EXISTS, stream, 2L, 0L)));
            assertThat(failure(beyond))
                    .isInstanceOfSatisfying(
                            Exceptions.OffsetOutOfRange.class,
                            e -> assertThat(tuple(e.getStatus().getCode(), e.getExpectedOffset(), e.getActualOffset()))
                                    .isEqualTo(tuple(Status.Code.OUT_OF_RANGE, 2L, 9L)));
            assertThat(atEnd.get().getAppendResult().getOffset().getValue()).isEqualTo(2);
            assertThat(rows("once")).containsExactly("(1)", "(2)", "(3)");
            assertThat(client.finalizeWriteStream(stream).getRowCount()).isEqualTo(3);
            assertThat(failure(writer.append(IDS.rows("id: 4"))))
                    .isInstanceOf(Exceptions.StreamFinalizedException.class);
        }
    }

    @Test
    void pendingStreamsCommitTogetherOrNotAtAll() throws Exception {
        String table = table("batch", "(id INT64)");
        String protos = stream(table, WriteStream.Type.PENDING);
        String arrows = stream(table, WriteStream.Type.PENDING);
        Arrows two = Arrows.of(
                2,
                root -> ((BigIntVector) root.getVector(0)).set(0, 2),
                Arrows.field("ID", new ArrowType.Int(64, true)));
        try (StreamWriter one = writer(protos, IDS).build();
                StreamWriter other = StreamWriter.newBuilder(arrows, client)
                        .setWriterSchema(ArrowSchema.newBuilder()
                                .setSerializedSchema(ByteString.copyFrom(two.schema()))
                                .build())
                        .build()) {
            one.append(IDS.rows("id: 1"), 0).get();
            ArrowRecordBatch batch = ArrowRecordBatch.newBuilder()
                    .setSerializedRecordBatch(ByteString.copyFrom(two.batch()))
                    .build();
            other.append(batch, 0).get();
            other.append(batch, 2).get();
        }
        BatchCommitWriteStreamsRequest both = BatchCommitWriteStreamsRequest.newBuilder()
                .setParent(table)
                .addAllWriteStreams(List.of(protos, arrows))
                .build();
        client.finalizeWriteStream(protos);
        BatchCommitWriteStreamsResponse early = client.batchCommitWriteStreams(both);
        assertThat(early.hasCommitTime()).isFalse();
        assertThat(early.getStreamErrorsList())
                .extracting(StorageError::getCode, StorageError::getEntity)
                .containsExactly(tuple(StorageErrorCode.INVALID_STREAM_STATE, arrows));
        assertThat(rows("batch")).isEmpty();

        client.finalizeWriteStream(arrows);
        assertThat(client.batchCommitWriteStreams(both).getCommitTime())
                .isEqualTo(client.getWriteStream(arrows).getCommitTime())
                .matches(time -> time.getSeconds() > 0);
        assertThat(client.batchCommitWriteStreams(both).getStreamErrorsList())
                .extracting(StorageError::getCode)
                .containsOnly(StorageErrorCode.STREAM_ALREADY_COMMITTED);
        assertThat(rows("batch")).containsExactly("(1)", "(2)", "(2)", "(NULL)", "(NULL)");
    }

    @Test
    void bufferedStreamShowsWhatIsFlushed() throws Exception {
        String stream = stream(table("buffered", "(id INT64)"), WriteStream.Type.BUFFERED);
        try (StreamWriter writer = writer(stream, IDS).build()) {
            writer.append(IDS.rows("id: 0", "id: 1", "id: 2")).get();
        }
        FlushRowsRequest.Builder flush = FlushRowsRequest.newBuilder().setWriteStream(stream);
        assertThatThrownBy(() -> client.flushRows(flush.build())).hasMessageContaining("must be specified");
        assertThat(client.flushRows(flush.setOffset(Int64Value.of(1)).build()).getOffset())
                .isEqualTo(1);
        assertThatThrownBy(() -> client.flushRows(flush.build())).hasMessageContaining("ALREADY_EXISTS");
        assertThatThrownBy(
                        () -> client.flushRows(flush.setOffset(Int64Value.of(3)).build()))
                .hasMessageContaining("OUT_OF_RANGE");
        assertThat(rows("buffered")).containsExactly("(0)", "(1)");
    }

    @Test
    void badRowsRefuseTheirRequestAndNoOther() throws Exception {
        Protos days = Protos.of("string day");
        String stream = table("strict", "(day DATE NOT NULL)") + "/_default";
        try (StreamWriter writer = writer(stream, days).build()) {
            ApiFuture<AppendRowsResponse> bad = writer.append(days.rows("day: '2024-01-01'", "", "day: 'x'"));
            ApiFuture<AppendRowsResponse> none = writer.append(days.rows());
            ApiFuture<AppendRowsResponse> placed = writer.append(days.rows("day: '2024-01-03'"), 0);
            writer.append(days.rows("day: '2024-01-02'")).get();
            assertThat(failure(bad))
                    .isInstanceOfSatisfying(
                            Exceptions.AppendSerializationError.class,
                            e -> assertThat(e.getRowIndexToErrorMessage())
                                    .isEqualTo(Map.of(
                                            1,
                                            "Field day: Missing required field.",
                                            2,
                                            "Field day: Invalid date: 'x'")));
            assertThat(failure(none)).hasMessage("INVALID_ARGUMENT: Rows must be specified.");
            assertThat(failure(placed)).hasMessageContaining("default stream");
        }
        assertThat(rows("strict")).containsExactly("(2024-01-02)");
    }

    @Test
    void writersFollowAChangeOfSchema() throws Exception {
        String table = table("growing", "(id INT64)");
        Protos wider = Protos.of("int64 id", "string note");
        try (StreamWriter early = writer(table + "/_default", wider).build();
                JsonStreamWriter json = JsonStreamWriter.newBuilder(table, client)
                        .setIgnoreUnknownFields(true)
                        .build()) {
            assertThat(failure(early.append(wider.rows("id: 0"))))
                    .isInstanceOf(Exceptions.SchemaMismatchedException.class)
                    .hasMessageContaining("extra fields: 'note'");
            json.append(json("{id: 1}")).get();
            SERVER.query("ALTER TABLE written.growing ADD COLUMN note STRING").ok();
            assertThat(json.append(json("{id: 2}")).get().getUpdatedSchema().getFieldsCount())
                    .isEqualTo(2);
            assertThat(json.append(json("{id: 3, note: a}")).get().hasUpdatedSchema())
                    .isFalse();
            early.append(wider.rows("id: 4 note: 'b'")).get();
        }
        assertThat(rows("growing")).containsExactly("(1, NULL)", "(2, NULL)", "(3, a)", "(4, b)");
    }

    @Test
    void missingValuesAreNullOrDefaultsAsAsked() throws Exception {
        String stream = table("defaults", """
                (id INT64, b STRING DEFAULT 'b', c ARRAY<INT64> DEFAULT [7], unstated STRING DEFAULT 'u' NOT NULL)""") + "/_default";
        Protos rows = Protos.of("int64 id", "string b", "repeated int64 c");
        try (StreamWriter plain = writer(stream, rows).build();
                StreamWriter one = writer(stream, rows)
                        .setMissingValueInterpretationMap(Map.of("B", DEFAULT_VALUE))
                        .build();
                StreamWriter allButOne = writer(stream, rows)
                        .setDefaultMissingValueInterpretation(DEFAULT_VALUE)
                        .setMissingValueInterpretationMap(Map.of("b", NULL_VALUE))
                        .build();
                StreamWriter unknown = writer(stream, rows)
                        .setMissingValueInterpretationMap(Map.of("z", NULL_VALUE))
                        .build()) {
            plain.append(rows.rows("id: 1")).get();
            one.append(rows.rows("id: 2", "id: 3 b: ''")).get();
            allButOne.append(rows.rows("id: 4", "id: 5 c: 1")).get();
            assertThat(failure(unknown.append(rows.rows("id: 6")))).hasMessageContaining("names z");
        }
        assertThat(rows("defaults"))
                .containsExactly(
                        "(1, NULL, [], u)", "(2, b, [], u)", "(3, , [], u)", "(4, NULL, [7], u)", "(5, NULL, [1], u)");
    }

    @Test
    void pooledWritersShareAConnection() throws Exception {
        Protos names = Protos.of("string name");
        String ids = table("pooled_ids", "(id INT64)") + "/_default";
        String others = table("pooled_names", "(name STRING)") + "/streams/_default";
        try (StreamWriter one = writer(ids, IDS).setEnableConnectionPool(true).build();
                StreamWriter other =
                        writer(others, names).setEnableConnectionPool(true).build()) {
            for (int i = 0; i < 2; i++) {
                assertThat(one.append(IDS.rows("id: " + i)).get().getWriteStream())
                        .isEqualTo(ids);
                assertThat(other.append(names.rows("name: 'n'")).get().getWriteStream())
                        .isEqualTo(others);
            }
        }
        assertThat(rows("pooled_ids")).containsExactly("(0)", "(1)");
        assertThat(rows("pooled_names")).containsExactly("(n)", "(n)");
    }

    private static AppendRowsRequest.Builder request(String stream, Protos stated, ProtoRows rows) {
        AppendRowsRequest.Builder request = AppendRowsRequest.newBuilder().setWriteStream(stream);
        request.getProtoRowsBuilder().setRows(rows);
        if (stated != null) {
            request.getProtoRowsBuilder().setWriterSchema(stated.schema());
        }
        return request;
    }

    /** Sends them all and hangs up, and only then reads. */
    private static List<AppendRowsResponse> exchange(List<AppendRowsRequest.Builder> requests) {
        var call = client.appendRowsCallable().call();
        requests.forEach(request -> call.send(request.build()));
        call.closeSend();
        return ImmutableList.copyOf(call);
    }

    @Test
    void answersALongPipelineInOrder() {
        String own = stream(table("piped", "(id INT64)"), WriteStream.Type.COMMITTED);
        List<AppendRowsRequest.Builder> requests = new ArrayList<>();
        List<Long> offsets = new ArrayList<>();
        for (int i = 0, end = 0; i < 1500; i++) {
            boolean empty = i % 7 == 0;
            requests.add(request(i == 0 ? own : "", i == 0 ? IDS : null, empty ? IDS.rows() : IDS.rows("id: " + i)));
            offsets.add(empty ? -1L : end++);
        }
        assertThat(exchange(requests))
                .map(response -> response.hasError()
                        ? -1L
                        : response.getAppendResult().getOffset().getValue())
                .isEqualTo(offsets);
    }

    @Test
    void aConnectionOutlivesItsRefusedRequests() {
        String table = table("mixed", "(id INT64, s STRING DEFAULT 'd')");
        String stream = table + "/streams/_default";
        Protos texts = Protos.of("string s");
        ProtoRows huge = ProtoRows.newBuilder()
                .addSerializedRows(StringValue.of("x".repeat(21 << 20)).toByteString())
                .build();
        List<AppendRowsResponse> responses = exchange(List.of(
                request("", null, IDS.rows("id: 1")),
                request(stream, null, IDS.rows("id: 2")),
                request(table + "_absent/_default", IDS, IDS.rows("id: 3")),
                request(stream, IDS, IDS.rows("id: 4")),
                request(stream, texts, huge),
                request("", null, texts.rows("s: 'five'")),
                request("", null, texts.rows("")).setDefaultMissingValueInterpretation(DEFAULT_VALUE),
                request("", null, texts.rows(""))));
        assertThat(responses)
                .map(response -> Status.fromCodeValue(response.getError().getCode())
                        .getCode()
                        .name())
                .containsExactly(
                        "INVALID_ARGUMENT",
                        "INVALID_ARGUMENT",
                        "NOT_FOUND",
                        "OK",
                        "INVALID_ARGUMENT",
                        "OK",
                        "OK",
                        "OK");
        assertThat(responses.get(4).getError().getMessage()).contains("the limit is 20");
        assertThat(rows("mixed")).containsExactly("(4, d)", "(NULL, d)", "(NULL, d)", "(NULL, five)");
    }
}
