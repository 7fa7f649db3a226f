package dev.coppice.bench;

import dev.coppice.Coppice;
import dev.coppice.catalog.Catalog;
import dev.coppice.storage.Storage;
import dev.coppice.testing.Tpch;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.context.ConfigurableApplicationContext;

/** TPC-H, which is the same for every seed. */
final class TpchQueries {
    private static final Contest.Schedule SCHEDULE = new Contest.Schedule(0, 3, 3, 7);

    private TpchQueries() {}

    static void run(Bench bench, Report report) {
        bench.once("tpch", "", () -> prepare(bench));
        List<Query> queries = IntStream.rangeClosed(1, Tpch.QUERIES)
                .mapToObj(number -> new Query("Q" + number, random -> Sql.both(Tpch.query(number))))
                .toList();
        List<Contest.Result> results = new Contest(bench, List.of()).run("TPC-H", SCHEDULE, queries);
        Contest.summarize(report, "TPC-H", Report.Target.ofMean(1.25), SCHEDULE, results);
    }

    private static void prepare(Bench bench) {
        try (ConfigurableApplicationContext server = bench.inThisProcess(0);
                Duck duck = bench.openDuck()) {
            Api api = new Api(Coppice.addressOf(server));
            api.run("DROP SCHEMA IF EXISTS bench CASCADE; CREATE SCHEMA bench");
            Tpch.load(
                    server.getBean(Catalog.class), server.getBean(Storage.class), Bench.DATASET, bench.options.scale());
            for (String table : Tpch.tableNames()) {
                duck.execute("CREATE OR REPLACE TABLE %s AS FROM %s; CHECKPOINT"
                        .formatted(table, Bench.filesOf(server, table)));
            }
        }
    }
}
