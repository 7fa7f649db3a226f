package dev.coppice.pruning.filter;

/** An obstacle is why bounds say nothing about a condition. */
public enum Obstacle {
    /** A pattern that can match anywhere in the text. */
    LEADING_WILDCARD,
    /** What a pattern asks beyond its fixed prefix. */
    REST_OF_PATTERN,
    /** A function that is not known to keep the column's order. */
    FUNCTION,
    SUBQUERY,
    /** A comparison with something that differs from row to row. */
    OTHER_COLUMN,
    /** A struct or an array, whose parts have no bounds. */
    NESTED_VALUE,
    /** A function that we see through and BigQuery does not. */
    WRAPPED_COLUMN,
    /** A column that the table is not arranged by. Footers have its bounds, but BigQuery does not bill by them. */
    OUTSIDE_LAYOUT
}
