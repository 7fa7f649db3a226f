package dev.coppice.format.arrow;

import dev.coppice.vector.VectorBuilder;

/** One field's values in one record batch. */
interface ArrowValues {
    /** Sets a row of the vector to the value at this index, which is not null. */
    void copy(int index, VectorBuilder vector, int row);

    /** A field of the writer's schema, matched to its column. */
    interface Layout {
        /** Takes what follows the field's own node and validity: its other buffers, and its children's. */
        ArrowValues open(ArrowBody body);
    }
}
