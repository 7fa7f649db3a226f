package dev.coppice.transfer.read;

import org.jspecify.annotations.Nullable;

/** The rows of a text file, split apart but not yet read as values. */
interface TextRecords<R extends TextRecords.Record> extends AutoCloseable {

    interface Record {
        int characters();
    }

    /** Null after the last. */
    @Nullable
    R next();

    @Override
    void close();
}
