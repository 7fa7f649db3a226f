package dev.coppice.engine.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * DuckDB keeps the footers of deleted files and slices until it runs out of memory, and has no other way to let them go.
 * So now and then, when nothing is running, its limit is lowered for a moment.
 */
final class FooterCache {
    static final int STATEMENTS_PER_TRIM = 500;
    private static final long KEPT_BYTES = 1 << 20;

    private final Connection root;
    private final long memoryLimit;
    private final List<Connection> lent = new ArrayList<>();
    private int running;
    private int statements;

    FooterCache(Connection root, long memoryLimit) {
        this.root = root;
        this.memoryLimit = memoryLimit;
    }

    /** The request, which counts as running until it is cleaned up. */
    synchronized Request watching(Request request) {
        running++;
        statements += request.mode().cachesFooters() ? 1 : 0;
        return request.andThen(this::ended);
    }

    /** It counts as running until it is closed. */
    synchronized void lend(Connection connection) {
        lent.removeIf(FooterCache::isClosed);
        lent.add(connection);
    }

    private synchronized void ended() {
        if (--running == 0 && statements >= STATEMENTS_PER_TRIM && lent.stream().allMatch(FooterCache::isClosed)) {
            statements = 0;
            limitTo(KEPT_BYTES);
            limitTo(memoryLimit);
        }
    }

    private void limitTo(long bytes) {
        try (Statement statement = root.createStatement()) {
            statement.execute("SET memory_limit = '" + bytes + "B'");
        } catch (SQLException e) {
            LoggerFactory.getLogger(FooterCache.class).warn("Could not set the engine's memory limit", e);
        }
    }

    private static boolean isClosed(Connection connection) {
        try {
            return connection.isClosed();
        } catch (SQLException e) {
            throw DuckDbErrors.translate(e);
        }
    }
}
