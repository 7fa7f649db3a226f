package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.coppice.common.ByteSizes;
import dev.coppice.testing.TestServer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** Two servers with the same rows in a clustered table: one got them in ten inserts, and the other one by one. */
final class ManyVersions {
    private static final int VERSIONS = 100_000;
    private static final String TABLE = "CREATE OR REPLACE TABLE bench.%s (id INT64, note STRING) CLUSTER BY id";

    private ManyVersions() {}

    static void run(Options options) {
        int versions = (int) (VERSIONS * options.scale());
        Bench few = new Bench(options, "few-versions");
        Bench many = new Bench(options, "many-versions");
        // A run adds versions, which only the other can afford to keep.
        FileSystemUtils.deleteRecursively(few.folder.resolve("versions.done").toFile());
        prepare(few, 10, versions / 10);
        prepare(many, versions, 1);
        Report.heading(
                "A table's versions, in ms", "Request", "After 10", String.format("After %,d", versions), "Ratio");
        row("Starting and stopping the server", Race.tasks(new Race.Rounds(0, 3), () -> start(few), () -> start(many)));
        try (ServerProcess one = few.newProcess();
                ServerProcess other = many.newProcess()) {
            race(one.connect(), other.connect(), versions);
        }
    }

    private static void race(Api few, Api many, int rows) {
        BiConsumer<String, Consumer<Api>> race = (name, request) ->
                row(name, Race.tasks(new Race.Rounds(0, 41), () -> request.accept(few), () -> request.accept(many)));
        Stream.of(few, many).forEach(ManyVersions::warmUp);
        Stream.of(few, many).forEach(api -> {
            JsonNode table = api.table("t");
            long history = table.path("numTimeTravelPhysicalBytes").asLong();
            System.err.printf(
                    "The table has %s, and its history %s%n",
                    ByteSizes.format(table.path("numCurrentPhysicalBytes").asLong()), ByteSizes.format(history));
        });
        race.accept("A lookup", api -> api.run("SELECT note FROM t WHERE id = 77"));
        race.accept("A scan", api -> api.run("SELECT SUM(LENGTH(note)) FROM t"));
        race.accept("tables.get", api -> api.table("t"));
        Map<Api, String> halfway = Maps.toMap(List.of(few, many), api -> whenInserted(api, rows / 2));
        race.accept(
                "A lookup, half the versions ago",
                api -> assertThat(api.run("SELECT COUNT(*) FROM t FOR SYSTEM_TIME AS OF '" + halfway.get(api)
                                        + "' WHERE id IN (77, " + (rows - 1) + ")")
                                .at("/rows/0/f/0/v")
                                .asInt())
                        .isOne());
        race.accept("An insert", api -> api.run("INSERT t VALUES (-1, 'late')"));
        race.accept("An update", api -> api.run("UPDATE t SET note = CONCAT(note, '!') WHERE id = -1"));
        Stream.of(few, many).forEach(api -> api.run("DELETE t WHERE id = -1"));
    }

    /** On another table, so that the one with ten versions keeps few. */
    private static void warmUp(Api api) {
        api.run(TABLE.formatted("warm"));
        for (int round = 0; round < 300; round++) {
            api.run("INSERT warm VALUES (1, 'a')");
            api.run("UPDATE warm SET note = 'b' WHERE id = 1");
            api.run("SELECT SUM(LENGTH(note)) FROM warm");
            api.run("SELECT note FROM t WHERE id = 78");
        }
    }

    private static String whenInserted(Api api, int id) {
        return api.run("SELECT STRING(_CHANGE_TIMESTAMP) FROM APPENDS(TABLE t, NULL, NULL) WHERE id = " + id)
                .at("/rows/0/f/0/v")
                .asString();
    }

    private static void start(Bench bench) {
        try (ServerProcess server = bench.newProcess()) {
            server.connect();
        }
    }

    private static void prepare(Bench bench, int inserts, int rowsEach) {
        // The date is in the recipe since history does not last.
        bench.once("versions", inserts + " " + rowsEach + " " + LocalDate.now(), () -> {
            FileSystemUtils.deleteRecursively(bench.folder.resolve("coppice").toFile());
            try (ServerProcess server = bench.newProcess()) {
                Api api = server.connect();
                api.run(Bench.CREATE_DATASET + ";" + TABLE.formatted("t"));
                for (int insert = 0; insert < inserts; insert++) {
                    String rows = IntStream.range(insert * rowsEach, (insert + 1) * rowsEach)
                            .mapToObj("{\"json\": {\"id\": %1$d, \"note\": \"row %1$d\"}}"::formatted)
                            .collect(Collectors.joining(",", "{\"rows\": [", "]}"));
                    api.send(
                            TestServer.PROJECT + "/datasets/bench/tables/t/insertAll",
                            rows.getBytes(StandardCharsets.UTF_8));
                }
                // Re-clustering catches up.
                Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(15));
            }
        });
    }

    private static void row(String name, double[] times) {
        Report.row(name, times[0], times[1], times[1] / times[0]);
    }
}
