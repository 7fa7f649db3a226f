package dev.coppice.sample;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The answers or the comments that questions get. A question has a few slots, each with its own chance of being filled
 * and its own delay. A reply's place is that of the question asked so much later, so ids are unique and grow with time.
 */
final class Replies {
    /** The places from one question to the next: its own, and then one for each slot. */
    static final int PLACES = 6;

    /** The share of all questions that are asked in an average hour. */
    private static final double HOUR = 1.0 / 124_000;

    private final long questions;
    private final double[] chances;
    private final long[] delays;

    Replies(long questions, double[] chances, double[] delayHours) {
        this.questions = questions;
        this.chances = chances;
        this.delays = Arrays.stream(delayHours)
                .mapToLong(hours -> (long) (hours * HOUR * questions))
                .toArray();
    }

    /** A bit for each slot that is filled. */
    int slots(long question, SplittableRandom random) {
        int slots = 0;
        for (int slot = 0; slot < chances.length; slot++) {
            boolean filled = random.nextDouble() < chances[slot] & question + delays[slot] < questions;
            slots |= (filled ? 1 : 0) << slot;
        }
        return slots;
    }

    long place(long question, int slot) {
        return (question + delays[slot]) * PLACES + slot + 1;
    }
}
