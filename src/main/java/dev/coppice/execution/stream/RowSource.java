package dev.coppice.execution.stream;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;

/** Decodes the rows of an append, for the table as it is now. */
public interface RowSource {
    /** Gives every column of the schema, or throws. */
    Batch read(Schema schema, Defaults defaults);

    interface Defaults {
        /** The column's default, or else NULL, worked out for each of so many rows. */
        Vector of(Column column, int rows);
    }
}
