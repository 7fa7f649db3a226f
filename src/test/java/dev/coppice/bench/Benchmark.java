package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.ByteSizes;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Coppice against DuckDB, as docs/performance.md describes. The arguments are the scale, then the parts to run, or all. */
public final class Benchmark {

    private Benchmark() {}

    public static void main(String[] arguments) throws Exception {
        Map<String, Consumer<Bench>> parts = new LinkedHashMap<>();
        parts.put("codelab", SelectiveQueries::codelab);
        parts.put("selective", SelectiveQueries::run);
        parts.put("footers", WholeTables::footers);
        parts.put("scans", WholeTables::scans);
        parts.put("tpch", WholeTables::tpch);
        parts.put("writes", Writes::run);
        parts.put("shapes", Writes::shapes);
        parts.put("fixed", FixedCosts::run);
        parts.put("growth", bench -> Growth.run());
        parts.put("start", StartUp::run);
        parts.put("reset", Resets::run);

        List<String> usual = List.copyOf(parts.keySet());
        // These need the jar and Python, a cluster, and a large heap.
        parts.put("jar", PackagedJar::run);
        parts.put("spark", SparkCosts::run);
        parts.put("files", bench -> ManyFiles.run());

        List<String> wanted = arguments[1].equals("all") ? usual : List.of(arguments[1].split(","));
        assertThat(wanted).isSubsetOf(parts.keySet());
        Path folder = Path.of(System.getProperty("benchmark.folder", "target/benchmark"), "scale-" + arguments[0]);
        try (Bench bench = new Bench(folder, Double.parseDouble(arguments[0]))) {
            System.out.printf(
                    "%d cores, Java %s, heap %s, scale %s%n",
                    Runtime.getRuntime().availableProcessors(),
                    Runtime.version(),
                    ByteSizes.format(Runtime.getRuntime().maxMemory()),
                    arguments[0]);
            wanted.forEach(name -> parts.get(name).accept(bench));
        }
    }
}
