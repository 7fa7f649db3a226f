package dev.coppice.sql.function;

/** A value growth says how the size of a function's result follows from its operands, for the guards on memory. */
public enum ValueGrowth implements Property {
    /** It makes nothing new, and gives an operand or a part of one. An aggregate gives that of one row. */
    PICKS,
    JOINS,
    COPIES,
    ENCODES,
    /** At a delimiter, into an array of pieces, each of which takes room however short it is. */
    SPLITS,
    /** The same, where the pieces are the matches of a regular expression. */
    SPLITS_INTO_MATCHES,
    /** It gives little, and copies nothing on the way. */
    READS,
    /** The last operand may limit the length. */
    CUTS,
    REPLACES,
    /** The same for a regular expression, whose replacement may bring each match back. */
    REPLACES_MATCHES,
    PADS,
    DELIMITS,
    COUNTS,
    /** By any amount, in Java, which counts what it makes. */
    INFLATES,
    /** To at most twice its operands. This is assumed of a function that declares no growth. */
    OTHER
}
