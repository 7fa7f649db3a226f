package dev.coppice.engine.duckdb;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.ProfilerPrintFormat;
import org.slf4j.LoggerFactory;

/** A warm connection that runs one query at a time. Any thread may interrupt it or ask how far it has got. */
final class Runner implements AutoCloseable {
    /** What DuckDB keeps for each connection, so that it cannot be set once and locked. */
    static final String OWN_SETTINGS =
            "['enable_profiling', 'tracked_metrics', 'enable_progress_bar', 'enable_progress_bar_print',"
                    + " 'parquet_metadata_cache', 'preserve_insertion_order', 'debug_enable_caching_operators']";

    /** The others cost time. */
    private static final String METRICS = "'operator.type', 'operator.timing', 'operator.intermediate_rows'";

    /** These name a scan's files. They also hold users' text, so the statement follows them as {@link #PADDING}. */
    private static final String FILE_METRICS = ", 'operator.extra_info', 'query.sql'";

    /** The driver cuts three characters off a profile's end for each one in it that is not in the BMP. */
    private static final String PADDING = "p".repeat(3000);

    private final DuckDBConnection connection;
    private final DuckDBPreparedStatement statement;
    private final Map<String, Object> switches = new HashMap<>();

    Runner(DuckDBConnection connection) {
        this.connection = connection;
        try (Statement settings = connection.createStatement()) {
            settings.execute("SET enable_profiling = 'no_output'");
            settings.execute("SET enable_progress_bar_print = false");
            settings.execute("SET enable_progress_bar = true");
            // Only prepared statements give chunks, and DuckDB would plan each one twice. This way it plans once.
            statement = connection.prepare("FROM query($1) AS " + PADDING);
        } catch (SQLException e) {
            throw DuckDbErrors.translate(e);
        }
    }

    DuckDBChunkedResult start(Request request) throws SQLException {
        set("parquet_metadata_cache", request.cachesFooters());
        set("preserve_insertion_order", request.keepsOrder());
        set("debug_enable_caching_operators", request.fillsChunks());
        set("tracked_metrics", "[" + METRICS + (request.tables().areSeveral() ? FILE_METRICS : "") + "]");
        statement.setString(1, request.sql());
        return statement.query();
    }

    private void set(String name, Object value) throws SQLException {
        if (!value.equals(switches.get(name))) {
            try (Statement setting = connection.createStatement()) {
                setting.execute("SET SESSION " + name + " = " + value);
            }
            switches.put(name, value);
        }
    }

    /** From 0 to 1, or NaN. */
    double fraction() {
        try {
            double percentage = statement.getQueryProgress().getPercentage();
            return percentage < 0 ? Double.NaN : percentage / 100;
        } catch (SQLException e) {
            return Double.NaN;
        }
    }

    void interrupt() {
        try {
            statement.cancel();
        } catch (SQLException e) {
            // The driver closes the statement of a query that fails, as an earlier interrupt makes it.
            LoggerFactory.getLogger(Runner.class).debug("There is nothing left to interrupt", e);
        }
    }

    /** Lets go of a query whose rows have all been read, and gives its profile as JSON. */
    String finish(DuckDBChunkedResult result) throws SQLException {
        result.close();
        return connection.getProfilingInformation(ProfilerPrintFormat.JSON);
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw DuckDbErrors.translate(e);
        }
    }
}
