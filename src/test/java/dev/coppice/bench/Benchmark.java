package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import dev.coppice.common.ByteSizes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Coppice against DuckDB, as docs/performance.md describes. {@link Options} has its properties. */
public final class Benchmark {

    private Benchmark() {}

    public static void main(String[] arguments) {
        Options options = Options.fromProperties();
        Report report = new Report();
        Supplier<Shop> shop = Suppliers.memoize(() -> Shop.draw(options));

        Map<String, Runnable> parts = new LinkedHashMap<>();
        parts.put("selective", () -> SelectiveQueries.run(shop.get(), report));
        parts.put("everyday", () -> EverydayQueries.run(shop.get(), report));
        parts.put("tpch", () -> TpchQueries.run(new Bench(options, "tpch"), report));
        parts.put("writes", () -> Writes.run(shop.get(), report));
        parts.put("streams", () -> Streams.run(new Bench(options, "streams")));
        parts.put("growth", () -> {
            LargeStatements.run(new Bench(options, "growth"), report);
            if (options.wants("Other work")) {
                Growth.run();
            }
        });
        parts.put("codelab", () -> Codelab.with(options, Codelab::race));
        parts.put("fixed", () -> Codelab.with(options, FixedCosts::run));
        parts.put("start", () -> StartUp.run(new Bench(options, "start")));
        parts.put("reset", () -> Resets.run(new Bench(options, "reset")));

        parts.put("read", () -> Reads.run(new Bench(options, "read"), report));
        List<String> usual = List.copyOf(parts.keySet());
        // These need a quarter of an hour, the jar and Python, a cluster, and a large heap.
        parts.put("versions", () -> ManyVersions.run(options));
        parts.put("jar", () -> PackagedJar.run(new Bench(options, "jar")));
        parts.put("spark", SparkCosts::run);
        parts.put("files", ManyFiles::run);

        List<String> wanted = options.parts().equals(List.of("all")) ? usual : options.parts();
        assertThat(wanted).isSubsetOf(parts.keySet());
        System.out.printf(
                "%d cores, Java %s, heap %s, scale %s, seed %d%n",
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                ByteSizes.format(Runtime.getRuntime().maxMemory()),
                options.scale(),
                options.seed());
        for (String name : wanted) {
            System.err.printf("%nRan %s in %.0f s%n", name, Race.time(parts.get(name)) / 1000);
        }
        report.printSummary(options.seed());
    }
}
