package dev.coppice.pruning.filter;

import java.util.List;

/** The rows for which a condition is TRUE, and those for which it is FALSE. For the rest it is NULL. */
record Outcome(RowTest whenTrue, RowTest whenFalse) {
    static final Outcome NULL = new Outcome(RowTest.FALSE, RowTest.FALSE);

    static Outcome neverNull(RowTest whenTrue) {
        return new Outcome(whenTrue, whenTrue.complement());
    }

    static Outcome unknown(Obstacle obstacle) {
        return neverNull(new RowTest.Unknown(obstacle));
    }

    static Outcome and(List<Outcome> parts) {
        return new Outcome(
                RowTest.allOf(parts.stream().map(Outcome::whenTrue).toList()),
                RowTest.anyOf(parts.stream().map(Outcome::whenFalse).toList()));
    }

    static Outcome or(List<Outcome> parts) {
        return and(parts.stream().map(Outcome::not).toList()).not();
    }

    Outcome not() {
        return new Outcome(whenFalse, whenTrue);
    }
}
