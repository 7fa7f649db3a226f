package dev.coppice.engine.duckdb.internal;

import dev.coppice.type.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBChunkedResult;
import org.jspecify.annotations.Nullable;

/** Fetches a result's chunks, and holds the latest in native memory until the next is fetched or this is closed. */
public final class ResultChunks implements AutoCloseable {
    private final List<Type> types;
    private @Nullable ByteBuffer chunk;

    public ResultChunks(List<Type> types) {
        this.types = types;
    }

    /** Null after the last. Unlike the driver, it does not take a failure for the end of the rows. */
    public @Nullable ChunkReader next(DuckDBChunkedResult result) throws SQLException {
        close();
        ByteBuffer rows = CApi.pointerOf(result);
        if (CApi.FETCH_CHUNK.call(rows) instanceof ByteBuffer fetched) {
            chunk = fetched;
            return new ChunkReader(fetched, 0, types);
        }
        if (CApi.RESULT_ERROR.call(rows) instanceof byte[] error) {
            throw new SQLException(new String(error, StandardCharsets.UTF_8));
        }
        return null;
    }

    @Override
    public void close() {
        if (chunk != null) {
            CApi.DESTROY_DATA_CHUNK.call(chunk);
            chunk = null;
        }
    }
}
