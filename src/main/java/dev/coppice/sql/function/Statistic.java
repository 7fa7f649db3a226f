package dev.coppice.sql.function;

/** A statistic is an aggregate whose result for a block is in the file's footer. */
public enum Statistic implements Property {
    COUNT,
    MIN,
    MAX
}
