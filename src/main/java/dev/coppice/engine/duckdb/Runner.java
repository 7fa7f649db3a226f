package dev.coppice.engine.duckdb;

import java.sql.SQLException;
import java.sql.Statement;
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
    private final Request.Mode mode;

    /** Changing a setting takes as long as a small query, so each runner keeps to one mode. */
    Runner(DuckDBConnection connection, Request.Mode mode) {
        this.connection = connection;
        this.mode = mode;
        try (Statement settings = connection.createStatement()) {
            settings.execute("""
                    SET enable_profiling = 'no_output';
                    SET SESSION tracked_metrics = [%s];
                    SET enable_progress_bar_print = false;
                    SET enable_progress_bar = %s;
                    SET SESSION parquet_metadata_cache = %s;
                    SET SESSION preserve_insertion_order = %s;
                    SET SESSION debug_enable_caching_operators = %s""".formatted(
                            METRICS + (mode.namesTables() ? FILE_METRICS : ""),
                            mode.tellsProgress(),
                            mode.cachesFooters(),
                            mode.keepsOrder(),
                            mode.fillsChunks()));
            // Only prepared statements give chunks, and DuckDB would plan each one twice. This way it plans once.
            statement = connection.prepare("FROM query($1) AS " + PADDING);
        } catch (SQLException e) {
            throw DuckDbErrors.translate(e);
        }
    }

    Request.Mode mode() {
        return mode;
    }

    DuckDBChunkedResult start(String sql) throws SQLException {
        statement.setString(1, sql);
        return statement.query();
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
