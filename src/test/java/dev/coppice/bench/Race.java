package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Times contestants in turn, round after round, and takes each one's median. */
final class Race {

    /** Runs a query. Its answer is turned into text afterwards, off the clock. */
    interface Runner {
        Supplier<List<List<String>>> run(String sql);
    }

    record Rounds(int warmUp, int timed) {}

    private Race() {}

    /** Each round draws a fresh query, and all must give the same rows. Returns milliseconds. */
    static double[] queries(Rounds rounds, Function<Random, String> draw, List<Runner> runners) {
        Random random = new Random(System.nanoTime());
        return medians(rounds, runners.size(), round -> {
            String sql = draw.apply(random);
            double[] times = new double[runners.size()];
            List<List<List<String>>> answers = new ArrayList<>();
            for (int turn = 0; turn < runners.size(); turn++) {
                int place = (turn + round) % runners.size();
                long start = System.nanoTime();
                Supplier<List<List<String>>> answer = runners.get(place).run(sql);
                times[place] = (System.nanoTime() - start) / 1e6;
                answers.add(answer.get());
            }
            answers.forEach(answer -> checkSame(sql, answers.get(0), answer));
            return times;
        });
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

    static double geometricMean(List<Double> ratios) {
        return Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow());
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

    private static void checkSame(String sql, List<List<String>> left, List<List<String>> right) {
        assertThat(left).as(sql).hasSameSizeAs(right);
        List<String> expected = cells(left);
        List<String> actual = cells(right);
        for (int i = 0; i < expected.size(); i++) {
            if (!actual.get(i).equals(expected.get(i)) && !areClose(actual.get(i), expected.get(i))) {
                throw new AssertionError(
                        "The answers differ, " + actual.get(i) + " against " + expected.get(i) + ", for " + sql);
            }
        }
    }

    /** Sums of floats depend on their order. */
    private static boolean areClose(String left, String right) {
        Double a = Doubles.tryParse(left);
        Double b = Doubles.tryParse(right);
        return a != null
                && b != null
                && (left + right).contains(".")
                && Math.abs(a - b) <= 1e-8 * Math.max(1, Math.abs(a));
    }

    private static List<String> cells(List<List<String>> rows) {
        return rows.stream()
                .sorted(Comparator.comparing(row -> String.join("\0", row)))
                .flatMap(List::stream)
                .toList();
    }
}
