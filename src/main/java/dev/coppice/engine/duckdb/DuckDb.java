package dev.coppice.engine.duckdb;

import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.engine.Execution;
import dev.coppice.type.Type;
import dev.coppice.vector.RowStream;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;

/**
 * Owns the one DuckDB instance, and opens connections to it. It reaches no file outside the data directory, loads
 * nothing, and its settings are locked.
 */
public final class DuckDb implements AutoCloseable {
    private static final int MAX_IDLE_RUNNERS = 16;
    private static final int SPILL_PER_MEMORY = 25;

    private final DataDirectory directory;
    private final DuckDBConnection root;
    private final JavaFunctions functions;
    private final ValueMemory values;
    private final Planners planners;
    private final FooterCache footers;
    private final BlockingDeque<Runner> idle = new LinkedBlockingDeque<>(MAX_IDLE_RUNNERS);

    /** Queries may spill many times the memory limit to disk, but never more than half of what is free there now. */
    public DuckDb(DataDirectory directory, long memoryLimitBytes) {
        this(
                directory,
                memoryLimitBytes,
                Math.min(
                        SPILL_PER_MEMORY * memoryLimitBytes,
                        roomIn(directory.scratch().toFile()) / 2));
    }

    /** The limit is set once, so a disk that is full now must not rule out spills for good. */
    private static long roomIn(File folder) {
        return Math.max(folder.getUsableSpace(), folder.getTotalSpace() / 8);
    }

    DuckDb(DataDirectory directory, long memoryLimitBytes, long spillLimitBytes) {
        this.directory = directory;
        Properties options = new Properties();
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        options.setProperty("allow_community_extensions", "false");
        options.setProperty("allow_persistent_secrets", "false");
        // It holds no data, so a fatal error in one query need not fail all the later ones.
        options.setProperty("disable_database_invalidation", "true");
        // Files are local, so handing their reads to other threads only adds waits.
        options.setProperty("async_threads", "0");
        // The analyzer limits the depth of a plan, each level of which takes a few in SQL.
        options.setProperty("max_expression_depth", "4000");
        // Or what one query has freed stays with its thread, while the next takes as much again on another.
        options.setProperty("allocator_background_threads", "true");
        options.setProperty("memory_limit", memoryLimitBytes + "B");

        options.setProperty(
                "temp_directory",
                directory.scratch().resolve("spill-" + UUID.randomUUID()).toString());
        try {
            root = NativeLibrary.connect(options);
            lock(spillLimitBytes);
        } catch (SQLException e) {
            throw new IllegalStateException("The query engine could not start", e);
        }
        functions = new JavaFunctions(root);
        values = new ValueMemory(memoryLimitBytes);
        planners = new Planners(memoryLimitBytes);
        footers = new FooterCache(root, memoryLimitBytes);
    }

    private void lock(long spillLimitBytes) throws SQLException {
        // DuckDB checks a path both as the pattern that it is given and as the file that it finds.
        String folders = Stream.of(directory.tables(), directory.scratch(), directory.buckets(), directory.cache())
                .flatMap(folder -> Stream.of(DuckDbText.path(folder), DuckDbText.string(folder.toString())))
                .collect(Collectors.joining(", "));
        try (Statement statement = root.createStatement()) {
            // As an option at start-up, this has no effect.
            statement.execute("SET max_temp_directory_size = '" + spillLimitBytes + "B'");
            statement.execute("SET GLOBAL TimeZone = 'UTC'");
            statement.execute("SET GLOBAL Calendar = 'gregorian'");
            statement.execute("SET GLOBAL enable_geoparquet_conversion = false");
            statement.execute("SET allowed_directories = [" + folders + "]");
            statement.execute("SET allowed_configs = " + Runner.OWN_SETTINGS + " || ['memory_limit']");
            statement.execute("SET enable_external_access = false");
            statement.execute("SET lock_configuration = true");
        }
    }

    /**
     * Streams the rows of a SELECT.
     *
     * @param types of its columns, each of which is held as {@code DuckDbTypes} says
     */
    public RowStream query(String sql, List<Type> types, Progress progress) {
        return execute(Request.of(sql, types), progress);
    }

    Execution execute(Request request, Progress progress) {
        return request.sql().length() < Planners.LONG_STATEMENT
                ? start(request, progress)
                : planners.start(request, () -> start(request, progress), progress);
    }

    private Execution start(Request request, Progress progress) {
        return DuckDbExecution.start(runnerIn(request.mode()), footers.watching(request), progress, this::release);
    }

    private Runner runnerIn(Request.Mode mode) {
        for (Runner runner : idle) {
            if (runner.mode().equals(mode) && idle.remove(runner)) {
                return runner;
            }
        }
        return new Runner(open(), mode);
    }

    private void release(Runner runner) {
        while (!idle.offerFirst(runner)) {
            Optional.ofNullable(idle.pollLast()).ifPresent(Runner::close);
        }
    }

    /** A connection of the caller's own, to close after use. Its errors are DuckDB's, and not for users. */
    public Connection connect() {
        Connection connection = open();
        footers.lend(connection);
        return connection;
    }

    private DuckDBConnection open() {
        try {
            return root.duplicate();
        } catch (SQLException e) {
            throw DuckDbErrors.translate(e);
        }
    }

    /** Where the files that it is to read must lie. */
    public DataDirectory directory() {
        return directory;
    }

    /** In bytes, for all its work together. */
    public long memoryLimit() {
        return values.limit();
    }

    boolean isTableFile(Path file) {
        return file.startsWith(directory.tables());
    }

    ValueMemory values() {
        return values;
    }

    JavaFunctions functions() {
        return functions;
    }

    @Override
    public void close() {
        for (Runner runner = idle.poll(); runner != null; runner = idle.poll()) {
            runner.close();
        }
        try {
            root.close();
        } catch (SQLException e) {
            throw DuckDbErrors.translate(e);
        }
    }
}
