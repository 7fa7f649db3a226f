package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Times contestants in turn, round after round, and takes each one's median. */
final class Race {

    /** Runs a query. Its answer is turned into text afterwards, off the clock. */
    interface Runner {
        Supplier<List<List<String>>> run(Sql sql);
    }

    record Rounds(int warmUp, int timed) {}

    record Run(double millis, Supplier<List<List<String>>> answer) {}

    private Race() {}

    static Run run(Runner runner, Sql sql) {
        long start = System.nanoTime();
        Supplier<List<List<String>>> answer = runner.run(sql);
        return new Run((System.nanoTime() - start) / 1e6, answer);
    }

    /** For work whose effects the caller checks. Returns milliseconds. */
    static double[] tasks(Rounds rounds, Runnable... tasks) {
        return medians(
                rounds,
                tasks.length,
                round -> Arrays.stream(tasks).mapToDouble(Race::time).toArray());
    }

    static double time(Runnable task) {
        long start = System.nanoTime();
        task.run();
        return (System.nanoTime() - start) / 1e6;
    }

    private static double[] medians(Rounds rounds, int contestants, IntFunction<double[]> round) {
        List<double[]> times =
                IntStream.range(0, rounds.warmUp + rounds.timed).mapToObj(round).toList();
        return IntStream.range(0, contestants)
                .mapToDouble(place -> Quantiles.median()
                        .compute(times.stream()
                                .skip(rounds.warmUp)
                                .map(each -> each[place])
                                .toList()))
                .toArray();
    }

    /** The rows may come in any order. */
    static void checkSame(Sql sql, Run ours, Run theirs, double tolerance) {
        List<String> actual = cells(ours.answer.get());
        List<String> expected = cells(theirs.answer.get());
        assertThat(actual.size()).as("The number of values for %s", sql).isEqualTo(expected.size());
        for (int i = 0; i < expected.size(); i++) {
            if (!actual.get(i).equals(expected.get(i)) && !areClose(actual.get(i), expected.get(i), tolerance)) {
                throw new AssertionError(
                        "The answers differ, " + actual.get(i) + " against " + expected.get(i) + ", for " + sql);
            }
        }
    }

    /** Even an exact query's sums of floats depend on their order. */
    private static boolean areClose(String left, String right, double tolerance) {
        Double a = Doubles.tryParse(left);
        Double b = Doubles.tryParse(right);
        double allowed = Math.max(tolerance, (left + right).contains(".") ? 1e-11 : 0);
        return a != null && b != null && Math.abs(a - b) <= allowed * Math.max(Math.abs(a), Math.abs(b));
    }

    private static List<String> cells(List<List<String>> rows) {
        return rows.stream()
                .sorted(Comparator.comparing(row -> String.join("\0", row)))
                .flatMap(List::stream)
                .toList();
    }
}
