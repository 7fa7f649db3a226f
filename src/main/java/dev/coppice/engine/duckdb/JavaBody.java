package dev.coppice.engine.duckdb;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.HeapShare;
import dev.coppice.common.Progress;
import dev.coppice.engine.ValueSizes;
import dev.coppice.engine.duckdb.internal.ChunkReader;
import dev.coppice.engine.duckdb.internal.ScalarCall;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.Body;
import dev.coppice.sql.function.BytesBody;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A function's Java body, with the types at which it is called. */
record JavaBody(List<Type> types, Type result, Body body, boolean safe, boolean isVolatile) {
    /** Results that are larger than this together do not wait on the heap for the rest of their chunk. */
    private static final long MOST_WAITING_BYTES = 4 << 20;

    private static final HeapShare LARGE_CALLS = new HeapShare("large function calls", 6, Duration.ofMinutes(1));

    /** How many times larger a value may be as objects, with all that a body makes of it. */
    private static final int BOXING = 16;

    /** About what the longest series takes. Integers take nothing, since they are made as they are read. */
    private static final long SERIES_BYTES = 48 << 20;

    /**
     * Writes a result for each row of the call.
     *
     * @param firstColumn where in the chunk the arguments begin
     * @param counter is told the size of the results so far, which DuckDB does not count against its own limit
     */
    void apply(ScalarCall call, int firstColumn, Progress progress, LongConsumer counter) {
        ChunkReader rows = call.arguments(firstColumn, types);
        boolean mayBeSeries = result instanceof ArrayType array
                && array.element() != ScalarType.INT64
                && types.stream().allMatch(GuardSql::isSmall);
        long needed = mayBeSeries ? SERIES_BYTES : BOXING * rows.largeRowBytes();
        HeapShare.Room room = needed == 0 ? HeapShare.Room.NONE : LARGE_CALLS.take(needed, progress);
        try (room) {
            if (body instanceof BytesBody.Hash hash) {
                call.write(rows.hashes(hash));
            } else {
                apply(rows, call, counter);
            }
        }
    }

    private void apply(ChunkReader rows, ScalarCall call, LongConsumer counter) {
        List<@Nullable Object> waiting = new ArrayList<>(rows.size());
        long bytes = 0;
        long writtenBytes = 0;
        @Nullable Object[] previous = null;
        Object value = null;
        BytesBody.Reader reader = body instanceof BytesBody.Reader ofBytes ? (safe ? orNull(ofBytes) : ofBytes) : null;
        for (int row = 0; row < rows.size(); row++) {
            if (reader != null) {
                value = rows.read(row, reader);
            } else {
                @Nullable Object[] arguments = rows.row(row);
                if (isVolatile || !Arrays.equals(arguments, previous)) {
                    value = apply(new Arguments(types, Arrays.asList(arguments), result));
                }
                previous = arguments;
            }
            waiting.add(value);
            bytes += ValueSizes.bytes(value);
            if (bytes - writtenBytes > MOST_WAITING_BYTES || row == rows.size() - 1) {
                counter.accept(bytes);
                call.write(result, row + 1 - waiting.size(), waiting);
                waiting.clear();
                writtenBytes = bytes;
            }
        }
    }

    private static BytesBody.Reader orNull(BytesBody.Reader reader) {
        return (bytes, from, to) -> {
            try {
                return reader.read(bytes, from, to);
            } catch (CoppiceException e) {
                return null;
            }
        };
    }

    private @Nullable Object apply(Arguments row) {
        try {
            return body.apply(row);
        } catch (CoppiceException e) {
            if (safe) {
                return null;
            }
            throw e;
        }
    }
}
