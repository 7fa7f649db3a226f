package dev.coppice.format.proto;

import dev.coppice.vector.VectorBuilder;
import java.io.IOException;

/** Reads the value that follows a field's tag into a row of a vector. */
interface ProtoValue {
    void read(ProtoInput input, VectorBuilder vector, int row) throws IOException;
}
