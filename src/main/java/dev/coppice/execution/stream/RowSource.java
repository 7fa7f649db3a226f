package dev.coppice.execution.stream;

import dev.coppice.metadata.Column;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;

/** Decodes the rows of an append, for the table as it is now. */
public interface RowSource {
    /** Gives every column of the stream's schema, or throws. */
    Batch read(WriteStreams.Description stream, Defaults defaults);

    interface Defaults {
        /** The column's default, or else NULL, worked out for each of so many rows. */
        Vector of(Column column, int rows);
    }
}
