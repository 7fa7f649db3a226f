package dev.coppice.engine.duckdb;

import dev.coppice.model.Batch;
import dev.coppice.model.Type;
import java.nio.ByteBuffer;
import java.util.List;

/** Some rows of a result in DuckDB's memory. Where they have long strings, they are handed out a few at a time. */
final class Chunk implements AutoCloseable {
    private static final long MOST_BATCH_BYTES = 16 << 20;

    private final ByteBuffer pointer;
    private final int size;
    private final List<VectorReader> columns;
    private int next;

    Chunk(ByteBuffer pointer, List<Type> types) {
        this.pointer = pointer;
        this.size = CApi.DATA_CHUNK_GET_SIZE.number(pointer);
        this.columns = VectorReader.columns(pointer, types, size);
    }

    boolean hasRows() {
        return next < size;
    }

    Batch take() {
        int from = next;
        int count = size - from;
        while (count > 1 && bytes(from, from + count) > MOST_BATCH_BYTES) {
            count /= 2;
        }
        next += count;
        return new Batch(
                count, columns.stream().map(column -> column.copy(from, next)).toList());
    }

    private long bytes(int from, int to) {
        return columns.stream().mapToLong(column -> column.bytes(from, to)).sum();
    }

    @Override
    public void close() {
        CApi.DESTROY_DATA_CHUNK.call(pointer);
    }
}
