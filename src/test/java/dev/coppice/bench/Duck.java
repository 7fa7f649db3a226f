package dev.coppice.bench;

import dev.coppice.type.Micros;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** DuckDB as its own user would have it: in process, with its metadata cache on. It is the driver that Coppice uses. */
final class Duck implements AutoCloseable {
    private final String database;
    private final Connection connection;
    private final List<Duck> others = new ArrayList<>();

    /** The database is a file, or empty for one in memory. */
    Duck(String database) {
        this.database = database;
        try {
            connection = DriverManager.getConnection("jdbc:duckdb:" + database);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        execute("SET parquet_metadata_cache = true; SET TimeZone = 'UTC'");
    }

    /** It closes with this one. */
    Duck anotherConnection() {
        Duck other = new Duck(database);
        others.add(other);
        return other;
    }

    void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    /** The time ends when the last value has been fetched. */
    Race.Runner runner(boolean hive) {
        return sql -> {
            List<Object[]> rows = fetch(sql.forDuck(hive));
            return () -> rows.stream()
                    .map(row -> Arrays.stream(row).map(Duck::text).toList())
                    .toList();
        };
    }

    private List<Object[]> fetch(String sql) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int width = result.getMetaData().getColumnCount();
            List<Object[]> rows = new ArrayList<>();
            while (result.next()) {
                Object[] row = new Object[width];
                for (int i = 0; i < width; i++) {
                    row[i] = result.getObject(i + 1);
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    private static String text(Object value) {
        if (value instanceof Timestamp time) {
            return text(time.toLocalDateTime());
        }
        if (value instanceof LocalDateTime time) {
            return Long.toString(Micros.of(time));
        }
        return value instanceof OffsetDateTime time
                ? Long.toString(Micros.of(time.toInstant()))
                : String.valueOf(value);
    }

    @Override
    public void close() {
        others.forEach(Duck::close);
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
