package dev.coppice.sample;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Picks one of some choices, each as often as its weight says. */
final class Weights {
    /** The share of the whole that comes before each choice, and then 1. */
    private final double[] starts;

    Weights(double... weights) {
        starts = new double[weights.length + 1];
        for (int i = 0; i < weights.length; i++) {
            starts[i + 1] = starts[i] + weights[i];
        }
        double total = starts[weights.length];
        Arrays.setAll(starts, i -> starts[i] / total);
    }

    int pick(SplittableRandom random) {
        return choiceAt(random.nextDouble());
    }

    /** @param fraction from 0 up to but not including 1 */
    int choiceAt(double fraction) {
        int found = Arrays.binarySearch(starts, fraction);
        return Math.min(found >= 0 ? found : -found - 2, starts.length - 2);
    }

    /** How far into its choice a fraction is, from 0 to 1. */
    double within(int choice, double fraction) {
        return (fraction - starts[choice]) / (starts[choice + 1] - starts[choice]);
    }
}
