package dev.coppice.pruning;

/**
 * A shortcut is a reason not to read blocks in which rows may pass the filters. None of them lowers the bytes
 * processed.
 */
public enum Shortcut {
    /** Footers hold all that the aggregates need of them. */
    FOOTERS,
    /** Other blocks fill the LIMIT. */
    LIMIT,
    /** Other blocks hold enough rows that sort earlier. */
    TOP_ROWS,
    /** They hold none of the keys on the join's other side. */
    JOIN_KEYS,
    /** A filter rules them out, once its subquery has been run. */
    SUBQUERY
}
