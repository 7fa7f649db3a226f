package dev.coppice.sql.function;

/** A value test is what a BOOL function asks of its first argument, in terms that pruning can put to a block's bounds. */
public enum ValueTest implements Property {
    HAS_PREFIX,
    /** The second argument occurs at some place that need not be the start. */
    HAS_PART,
    MATCHES_LIKE,
    MATCHES_REGEX,
    IS_NAN
}
