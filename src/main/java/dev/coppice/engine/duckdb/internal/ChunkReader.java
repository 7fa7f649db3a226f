package dev.coppice.engine.duckdb.internal;

import dev.coppice.sql.function.BytesBody;
import dev.coppice.type.RowLimit;
import dev.coppice.type.Type;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Brings rows from DuckDB's memory to the heap: a few at a time where they are large, and none past the limit. */
public final class ChunkReader {
    private static final long MOST_BATCH_BYTES = 2 << 20;

    private final int size;
    private final List<VectorReader> columns;
    private final boolean isSmall;
    private int next;

    /** @param types of the chunk's columns from the first that is wanted */
    ChunkReader(ByteBuffer chunk, int firstColumn, List<Type> types) {
        this.size = CApi.DATA_CHUNK_GET_SIZE.number(chunk);
        this.columns = IntStream.range(0, types.size())
                .mapToObj(i ->
                        VectorReader.of(CApi.DATA_CHUNK_GET_VECTOR.pointer(chunk, firstColumn + i), types.get(i), size))
                .toList();
        this.isSmall = bytes(0, size) <= MOST_BATCH_BYTES;
    }

    public int size() {
        return size;
    }

    public @Nullable Object[] row(int row) {
        checkSize(row);
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = columns.get(i).get(row);
        }
        return values;
    }

    /** What the reader makes of a row of the first column, which is of STRING, JSON or BYTES. */
    public @Nullable Object read(int row, BytesBody.Reader reader) {
        checkSize(row);
        return columns.get(0).read(row, reader);
    }

    /** The same for all rows. */
    public Vector.Longs hashes(BytesBody.Hash hash) {
        for (int row = 0; row < size; row++) {
            checkSize(row);
        }
        return columns.get(0).hashes(hash, size);
    }

    /** The size of the largest row, if that is more than a batch should have, or else 0. */
    public long largeRowBytes() {
        return isSmall
                ? 0
                : IntStream.range(0, size).mapToLong(this::sizeIfLarge).max().orElse(0);
    }

    private long sizeIfLarge(int row) {
        long bytes = isSmall ? 0 : bytes(row, row + 1);
        return bytes > MOST_BATCH_BYTES ? bytes : 0;
    }

    /**
     * The next rows, or null after the last.
     *
     * @param makeRoom is told the size of a row that is larger than a batch should be, before it is copied
     */
    public @Nullable Batch take(LongConsumer makeRoom) {
        if (next == size) {
            return null;
        }
        int from = next;
        int count = size - from;
        while (!isSmall && count > 1 && bytes(from, from + count) > MOST_BATCH_BYTES) {
            count /= 2;
        }
        checkSize(from);
        if (sizeIfLarge(from) > 0) {
            makeRoom.accept(sizeIfLarge(from));
        }
        next += count;
        return new Batch(
                count, columns.stream().map(column -> column.copy(from, next)).toList());
    }

    private void checkSize(int row) {
        if (!isSmall) {
            RowLimit.checkComputed(bytes(row, row + 1));
        }
    }

    private long bytes(int from, int to) {
        return columns.stream().mapToLong(column -> column.bytes(from, to)).sum();
    }
}
