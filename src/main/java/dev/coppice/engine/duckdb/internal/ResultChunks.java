package dev.coppice.engine.duckdb.internal;

import dev.coppice.type.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.duckdb.DuckDBChunkedResult;
import org.jspecify.annotations.Nullable;

/** Fetches a result's chunks, and holds the latest in native memory until the next is fetched or this is closed. */
public final class ResultChunks implements AutoCloseable {
    /** A fetch that takes longer found no chunk ready. */
    private static final long WAIT_NANOS = 50_000;

    private static final long PAUSE_NANOS = 2_000_000;

    /** A shorter result is not held up. */
    private static final int CHUNKS_WITHOUT_PAUSE = 32;

    private final List<Type> types;
    private int fetches;
    private boolean waited;
    private @Nullable ByteBuffer chunk;

    public ResultChunks(List<Type> types) {
        this.types = types;
    }

    /** Null after the last. Unlike the driver, it does not take a failure for the end of the rows. */
    public @Nullable ChunkReader next(DuckDBChunkedResult result) throws SQLException {
        close();
        ByteBuffer rows = CApi.pointerOf(result);
        if (fetch(rows) instanceof ByteBuffer fetched) {
            chunk = fetched;
            return new ChunkReader(fetched, 0, types);
        }
        if (CApi.RESULT_ERROR.call(rows) instanceof byte[] error) {
            throw new SQLException(new String(error, StandardCharsets.UTF_8));
        }
        return null;
    }

    /**
     * DuckDB spins while it waits for a chunk, on a processor that the rows' writer needs. So a reader that has caught up
     * with it lets it get ahead again.
     */
    private @Nullable Object fetch(ByteBuffer rows) {
        if (++fetches > CHUNKS_WITHOUT_PAUSE && waited) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        long start = System.nanoTime();
        Object fetched = CApi.FETCH_CHUNK.call(rows);
        waited = System.nanoTime() - start > WAIT_NANOS;
        return fetched;
    }

    @Override
    public void close() {
        if (chunk != null) {
            CApi.DESTROY_DATA_CHUNK.call(chunk);
            chunk = null;
        }
    }
}
