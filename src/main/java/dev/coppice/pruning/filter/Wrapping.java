package dev.coppice.pruning.filter;

/** A wrapping is what a filter does to a column before it compares it, from least to most hindering. */
public enum Wrapping {
    BARE,
    /** Functions through which BigQuery prunes time partitions, though not blocks. */
    CALENDAR,
    /** Functions through which BigQuery prunes nothing. */
    OTHER;

    Wrapping around(Wrapping inner) {
        return compareTo(inner) > 0 ? this : inner;
    }
}
