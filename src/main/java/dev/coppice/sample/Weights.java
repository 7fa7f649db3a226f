package dev.coppice.sample;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Picks one of some choices, each as often as its weight says. */
final class Weights {
    /** The share of the whole that comes before each choice, and then 1. */
    private final double[] starts;

    /** For each of some equal parts of the whole, the first choice in it, which saves searching for a choice. */
    private final int[] guide;

    Weights(double... weights) {
        starts = new double[weights.length + 1];
        for (int i = 0; i < weights.length; i++) {
            starts[i + 1] = starts[i] + weights[i];
        }
        double total = starts[weights.length];
        Arrays.setAll(starts, i -> starts[i] / total);
        guide = new int[4 * weights.length];
        for (int part = 0, choice = 0; part < guide.length; part++) {
            choice = choiceFrom(choice, (double) part / guide.length);
            guide[part] = choice;
        }
    }

    int pick(SplittableRandom random) {
        return choiceAt(random.nextDouble());
    }

    /** @param fraction from 0 to 1 */
    int choiceAt(double fraction) {
        return choiceFrom(guide[Math.min((int) (fraction * guide.length), guide.length - 1)], fraction);
    }

    private int choiceFrom(int first, double fraction) {
        int choice = first;
        while (choice < starts.length - 2 && starts[choice + 1] <= fraction) {
            choice++;
        }
        return choice;
    }

    /** How far into its choice a fraction is, from 0 to 1. */
    double within(int choice, double fraction) {
        return (fraction - starts[choice]) / (starts[choice + 1] - starts[choice]);
    }
}
