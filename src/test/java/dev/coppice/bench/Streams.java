package dev.coppice.bench;

import static dev.coppice.testing.Arrows.field;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.core.ApiFuture;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.ArrowRecordBatch;
import com.google.cloud.bigquery.storage.v1.ArrowSchema;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.BigDecimalByteStringEncoder;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.cloud.bigquery.storage.v1.StreamWriter;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import com.google.protobuf.ByteString;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.UnsafeByteOperations;
import dev.coppice.common.Threads;
import dev.coppice.testing.Arrows;
import dev.coppice.testing.Protos;
import dev.coppice.testing.StorageClients;
import dev.coppice.testing.TestServer;
import dev.coppice.type.Micros;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.json.JsonMapper;

/** Streamed rows, through Google's Java client. They are encoded beforehand, and counted in the table afterwards. */
final class Streams {
    private static final int ROWS_PER_REQUEST = 5_000;
    private static final int DISTINCT_REQUESTS = 40;
    private static final int CLIENTS = 32;
    private static final int ROUNDS = 4;

    /** A commit is long code that runs once in 32 appends, so the JVM is slow to compile it. */
    private static final int ONE_ROW_ROUNDS = 12;

    private static final String TABLE = "projects/my-project/datasets/bench/tables/events";
    private static final String DEFAULT_STREAM = TABLE + "/streams/_default";
    private static final String CLUSTERED = "PARTITION BY DATE(seen) CLUSTER BY visitor";
    private static final Protos EVENT = Protos.of(
            "int64 id", "int64 seen", "string visitor", "string page", "bytes amount", "double score", "bool bought");

    /** Held, or its level would be forgotten. */
    private static final Logger CLIENT_LOG = Logger.getLogger(StreamWriter.class.getPackageName());

    private record Event(
            long id, Instant seen, String visitor, String page, BigDecimal amount, double score, boolean bought) {
        ByteString encoded() {
            List<Object> values = List.of(
                    id,
                    Micros.of(seen),
                    visitor,
                    page,
                    BigDecimalByteStringEncoder.encodeToNumericByteString(amount),
                    score,
                    bought);
            DynamicMessage.Builder message = DynamicMessage.newBuilder(EVENT.type());
            EVENT.type().getFields().forEach(field -> message.setField(field, values.get(field.getIndex())));
            return message.build().toByteString();
        }
    }

    private final Options options;
    private final Api api;
    private final String address;
    private final List<List<Event>> requests;

    private Streams(Options options, ServerProcess server) {
        this.options = options;
        this.address = server.await(Pattern.compile("(?<=\\(gRPC\\) is at )\\S+"));
        this.api = server.connect();
        Random random = options.random("events");
        Instant start = Instant.parse("2026-01-01T12:00:00Z");
        this.requests = Lists.partition(
                IntStream.range(0, DISTINCT_REQUESTS * ROWS_PER_REQUEST)
                        .mapToObj(id -> new Event(
                                id,
                                start.plusMillis(id),
                                "visitor-" + random.nextInt(100_000),
                                "https://shop.example/items/" + random.nextInt(10_000) + "?from=search",
                                BigDecimal.valueOf(random.nextInt(100_000), 2),
                                random.nextDouble(),
                                random.nextBoolean()))
                        .toList(),
                ROWS_PER_REQUEST);
    }

    static void run(Bench bench) {
        CLIENT_LOG.setLevel(Level.SEVERE);
        FileSystemUtils.deleteRecursively(bench.folder.resolve("coppice").toFile());
        try (ServerProcess server = bench.newProcess()) {
            Streams streams = new Streams(bench.options, server);
            streams.api.run(Bench.CREATE_DATASET);
            Report.heading("Streamed rows, a second", "Work", "The first round", "Warm", "Target");
            streams.oneByOne();
            streams.inBulk();
        }
    }

    private void inBulk() {
        int count = (int) Math.max(1, 400 * options.scale());
        int rows = count * ROWS_PER_REQUEST;
        List<ProtoRows> protos = requests.stream().map(Streams::protos).toList();
        List<Arrows> arrows = requests.stream().map(Streams::arrows).toList();
        try (StorageClients clients = new StorageClients(address, null);
                BigQueryWriteClient client = clients.write()) {
            Consumer<String> sendProtos = stream -> pipe(
                    StreamWriter.newBuilder(stream, client).setWriterSchema(EVENT.schema()),
                    count,
                    (writer, i) -> writer.append(
                            protos.get(i % DISTINCT_REQUESTS),
                            stream.equals(DEFAULT_STREAM) ? -1 : (long) i * ROWS_PER_REQUEST));
            Function<WriteStream.Type, String> create = type -> client.createWriteStream(
                            TABLE, WriteStream.newBuilder().setType(type).build())
                    .getName();
            measure("The default stream", "", rows, "200,000", () -> sendProtos.accept(DEFAULT_STREAM));
            measure(
                    "The default stream, into a clustered table",
                    CLUSTERED,
                    rows,
                    "200,000",
                    () -> sendProtos.accept(DEFAULT_STREAM));
            measure(
                    "The default stream, in Arrow",
                    "",
                    rows,
                    "200,000",
                    () -> pipe(
                            StreamWriter.newBuilder(DEFAULT_STREAM, client)
                                    .setWriterSchema(ArrowSchema.newBuilder()
                                            .setSerializedSchema(ByteString.copyFrom(
                                                    arrows.get(0).schema()))
                                            .build()),
                            count,
                            (writer, i) -> writer.append(ArrowRecordBatch.newBuilder()
                                    .setSerializedRecordBatch(UnsafeByteOperations.unsafeWrap(
                                            arrows.get(i % DISTINCT_REQUESTS).batch()))
                                    .build())));
            measure(
                    "A committed stream, with offsets",
                    "",
                    rows,
                    "200,000",
                    () -> sendProtos.accept(create.apply(WriteStream.Type.COMMITTED)));
            measure("A pending stream, with its commit", "", rows, "200,000", () -> {
                String stream = create.apply(WriteStream.Type.PENDING);
                sendProtos.accept(stream);
                client.finalizeWriteStream(stream);
                client.batchCommitWriteStreams(BatchCommitWriteStreamsRequest.newBuilder()
                        .setParent(TABLE)
                        .addWriteStreams(stream)
                        .build());
            });
        }
        List<byte[]> bodies = requests.stream().map(Streams::json).toList();
        measure(
                "insertAll, from one client",
                "",
                DISTINCT_REQUESTS * ROWS_PER_REQUEST,
                "",
                () -> bodies.forEach(this::insertAll));
    }

    private void oneByOne() {
        List<Event> events = requests.get(0).subList(0, (int) Math.min(ROWS_PER_REQUEST, 1 + 400 * options.scale()));
        int rows = CLIENTS * events.size();
        List<ProtoRows> protos =
                events.stream().map(List::of).map(Streams::protos).toList();
        for (String layout : List.of("", CLUSTERED)) {
            String name = "One-row appends from 32 clients" + (layout.isEmpty() ? "" : ", into a clustered table");
            measure(
                    name,
                    layout,
                    rows,
                    "2,000",
                    () -> together(() -> {
                        try (StorageClients clients = new StorageClients(address, null);
                                BigQueryWriteClient client = clients.write();
                                StreamWriter writer = open(StreamWriter.newBuilder(DEFAULT_STREAM, client)
                                        .setWriterSchema(EVENT.schema()))) {
                            protos.forEach(row -> Futures.getUnchecked(writer.append(row)));
                        }
                    }));
        }
        List<byte[]> bodies = events.stream().map(List::of).map(Streams::json).toList();
        measure(
                "One-row insertAll from 32 clients",
                "",
                rows,
                "",
                () -> together(() -> bodies.forEach(this::insertAll)));
    }

    /** Each round is into a new table. Warm is the median of the last three. */
    private void measure(String name, String layout, int rows, String target, Runnable work) {
        if (!options.wants(name)) {
            return;
        }
        double[] rates = new double[name.startsWith("One-row") ? ONE_ROW_ROUNDS : ROUNDS];
        for (int round = 0; round < rates.length; round++) {
            api.run("""
                    DROP TABLE IF EXISTS events;
                    CREATE TABLE events (id INT64, seen TIMESTAMP, visitor STRING, page STRING, amount NUMERIC, score FLOAT64,
                      bought BOOL)\s""" + layout);
            rates[round] = rows * 1000.0 / Race.time(work);
            assertThat(api.run("SELECT COUNT(page) FROM events")
                            .at("/rows/0/f/0/v")
                            .asInt())
                    .isEqualTo(rows);
        }
        Arrays.sort(rates, rates.length - 3, rates.length);
        Report.row(
                name,
                String.format(Locale.ROOT, "%,.0f", rates[0]),
                String.format(Locale.ROOT, "%,.0f", rates[rates.length - 2]),
                target);
    }

    /** Sends without waiting for answers, and then waits for them all. */
    private static void pipe(
            StreamWriter.Builder settings,
            int count,
            BiFunction<StreamWriter, Integer, ApiFuture<AppendRowsResponse>> append) {
        try (StreamWriter writer = open(settings)) {
            IntStream.range(0, count)
                    .mapToObj(i -> append.apply(writer, i))
                    .toList()
                    .forEach(Futures::getUnchecked);
        }
    }

    private static StreamWriter open(StreamWriter.Builder settings) {
        try {
            return settings.build();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void together(Runnable client) {
        Executor threads = Threads.pool("client", CLIENTS);
        Stream.generate(() -> CompletableFuture.runAsync(client, threads))
                .limit(CLIENTS)
                .toList()
                .forEach(Threads::join);
    }

    private void insertAll(byte[] body) {
        api.send(TestServer.PROJECT + "/datasets/bench/tables/events/insertAll", body);
    }

    private static byte[] json(List<Event> events) {
        return JsonMapper.shared()
                .writeValueAsBytes(Map.of("rows", Lists.transform(events, event -> Map.of("json", event))));
    }

    private static ProtoRows protos(List<Event> events) {
        return ProtoRows.newBuilder()
                .addAllSerializedRows(events.stream().map(Event::encoded).toList())
                .build();
    }

    private static Arrows arrows(List<Event> events) {
        return Arrows.of(
                events.size(),
                root -> {
                    for (int row = 0; row < events.size(); row++) {
                        Event event = events.get(row);
                        ((BigIntVector) root.getVector(0)).setSafe(row, event.id);
                        ((TimeStampVector) root.getVector(1)).setSafe(row, Micros.of(event.seen));
                        ((VarCharVector) root.getVector(2)).setSafe(row, event.visitor.getBytes(UTF_8));
                        ((VarCharVector) root.getVector(3)).setSafe(row, event.page.getBytes(UTF_8));
                        ((DecimalVector) root.getVector(4)).setSafe(row, event.amount);
                        ((Float8Vector) root.getVector(5)).setSafe(row, event.score);
                        ((BitVector) root.getVector(6)).setSafe(row, event.bought ? 1 : 0);
                    }
                },
                field("id", new ArrowType.Int(64, true)),
                field("seen", new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC")),
                field("visitor", ArrowType.Utf8.INSTANCE),
                field("page", ArrowType.Utf8.INSTANCE),
                field("amount", new ArrowType.Decimal(18, 2, 128)),
                field("score", new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE)),
                field("bought", ArrowType.Bool.INSTANCE));
    }
}
