package dev.coppice.engine.duckdb.internal;

import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a Java function one chunk of arguments, and takes its results. It is valid only until the function returns. */
public final class ScalarCall {
    private final ByteBuffer info;
    private final ByteBuffer chunk;
    private final ByteBuffer output;

    ScalarCall(ByteBuffer info, ByteBuffer chunk, ByteBuffer output) {
        this.info = info;
        this.chunk = chunk;
        this.output = output;
    }

    /**
     * The same for each chunk that one thread gives to one expression. DuckDB's threads join the JVM anew for each call,
     * so they are told apart by the call's address, which is on the thread's stack.
     */
    public int thread() {
        return info.alignmentOffset(0, 1 << 30);
    }

    public int rows() {
        return CApi.DATA_CHUNK_GET_SIZE.number(chunk);
    }

    public ChunkReader arguments(int firstColumn, List<Type> types) {
        return new ChunkReader(chunk, firstColumn, types);
    }

    /** The value of a BIGINT column that is a constant. */
    public long constant(int column) {
        return data(column, ScalarType.INT64, 1).getLong(0);
    }

    /** The values of a BIGINT column that has no NULL. */
    public long[] integers(int column) {
        long[] values = new long[rows()];
        data(column, ScalarType.INT64, values.length).asLongBuffer().get(values);
        return values;
    }

    /** The values of a DOUBLE column that has no NULL. */
    public DoubleStream doubles(int column) {
        int rows = rows();
        DoubleBuffer values = data(column, ScalarType.FLOAT64, rows).asDoubleBuffer();
        return IntStream.range(0, rows).mapToDouble(values::get);
    }

    private ByteBuffer data(int column, Type type, int rows) {
        return VectorReader.data(CApi.DATA_CHUNK_GET_VECTOR.pointer(chunk, column), type, rows);
    }

    /** @param first the row of the first value; all the rows before it have been written */
    public void write(Type type, int first, List<@Nullable Object> results) {
        VectorWriter.write(output, type, first, results);
    }

    /** Gives every row its INT64. */
    public void write(Vector.Longs results) {
        VectorWriter.write(output, results.values(), results.nulls());
    }

    public void fail(String message) {
        CApi.SCALAR_FUNCTION_SET_ERROR.call(info, message.getBytes(StandardCharsets.UTF_8));
    }
}
