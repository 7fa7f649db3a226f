package dev.coppice.type;

import java.math.BigInteger;

/** An interval has three independent parts, and each has its own sign. */
public record Interval(int months, int days, long micros) implements Comparable<Interval> {

    /** Compares lengths, with a month as 30 days and a day as 24 hours, so unequal records may tie. */
    @Override
    public int compareTo(Interval other) {
        return nominalMicros().compareTo(other.nominalMicros());
    }

    public BigInteger nominalMicros() {
        return BigInteger.valueOf(months * 30L + days)
                .multiply(BigInteger.valueOf(Micros.PER_DAY))
                .add(BigInteger.valueOf(micros));
    }
}
