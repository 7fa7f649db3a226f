package dev.coppice.type;

/** A storage form says how a column of one type's values is laid out in a vector, on its way to a file or an engine. */
public enum StorageForm {
    /** One long for each value, by the type's {@link LongEncoding}. */
    LONGS,
    DOUBLES,
    /** A run of bytes for each value, which is UTF-8 for text. Its length adds to the value's logical size. */
    BINARIES,
    /** The Java values themselves. */
    OBJECTS
}
