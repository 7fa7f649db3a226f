package dev.coppice.pruning.filter;

import java.util.List;

/** The rows for which a condition is TRUE, and those for which it is FALSE. For the rest it is NULL. */
record TruthValues(RowTest whenTrue, RowTest whenFalse) {
    static final TruthValues NULL = new TruthValues(RowTest.FALSE, RowTest.FALSE);

    static TruthValues neverNull(RowTest whenTrue) {
        return new TruthValues(whenTrue, whenTrue.complement());
    }

    static TruthValues unknown(Obstacle obstacle) {
        return neverNull(new RowTest.Unknown(obstacle));
    }

    static TruthValues and(List<TruthValues> parts) {
        return new TruthValues(
                RowTest.allOf(parts.stream().map(TruthValues::whenTrue).toList()),
                RowTest.anyOf(parts.stream().map(TruthValues::whenFalse).toList()));
    }

    static TruthValues or(List<TruthValues> parts) {
        return and(parts.stream().map(TruthValues::not).toList()).not();
    }

    TruthValues not() {
        return new TruthValues(whenFalse, whenTrue);
    }
}
