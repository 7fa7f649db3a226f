package dev.coppice.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Prints tables in Markdown, and gathers the last one, which sets the figures against their targets. */
final class Report {

    /** One time as a multiple of another. Less is better. */
    record Ratio(String name, double value) {}

    /** The most that the geometric mean, and the worst ratio, may be. */
    record Target(double mean, double worst) {
        private static final double ANY = Double.POSITIVE_INFINITY;

        static final Target NONE = new Target(ANY, ANY);

        static Target ofMean(double mean) {
            return new Target(mean, ANY);
        }

        static Target ofEach(double worst) {
            return new Target(ANY, worst);
        }

        @Override
        public String toString() {
            String each = worst == ANY ? "" : "none over " + worst;
            return mean == ANY ? each : mean + (each.isEmpty() ? "" : ", " + each);
        }
    }

    private final List<Object[]> summary = new ArrayList<>();

    void summarize(String work, String beside, Target target, List<Ratio> ratios) {
        if (ratios.isEmpty()) {
            return;
        }
        double mean = Math.exp(ratios.stream()
                .mapToDouble(ratio -> Math.log(ratio.value))
                .average()
                .orElseThrow());
        Ratio worst = Collections.max(ratios, Comparator.comparing(Ratio::value));
        String met = mean <= target.mean && worst.value <= target.worst ? "yes" : "no";
        summary.add(
                new Object[] {work, beside, mean, worst.value, worst.name, target, target.equals(Target.NONE) ? "" : met
                });
    }

    void printSummary(long seed) {
        if (!summary.isEmpty()) {
            heading(
                    "Against the targets, for seed " + seed,
                    "Work",
                    "As a multiple of",
                    "Geometric mean",
                    "Worst",
                    "Which",
                    "Target",
                    "Met");
            summary.forEach(Report::row);
        }
    }

    static void heading(String title, String... columns) {
        System.out.println("\n## " + title + "\n");
        row((Object[]) columns);
        System.out.println("|" + "---|".repeat(columns.length));
    }

    static void row(Object... cells) {
        System.out.println(Arrays.stream(cells)
                .map(cell -> cell instanceof Double number
                        ? String.format(Locale.ROOT, number < 100 ? "%.2f" : "%.0f", number)
                        : cell.toString())
                .collect(Collectors.joining(" | ", "| ", " |")));
    }
}
