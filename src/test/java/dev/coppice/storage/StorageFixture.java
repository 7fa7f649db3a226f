package dev.coppice.storage;

import com.google.common.collect.Lists;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileBlocks;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.file.StorageFolders;
import dev.coppice.storage.scan.ScanFiles;
import dev.coppice.storage.write.WriteResources;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Storage in a temporary folder, and a DuckDB of its own to read the files as any other program would. */
abstract class StorageFixture {
    static final Clock CLOCK = Clock.fixed(Instant.parse("2024-05-01T00:00:00Z"), ZoneOffset.UTC);

    private static Connection duckDb;

    DataDirectory directory;
    Storage storage;

    @BeforeAll
    static void openDuckDb() throws SQLException {
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
    }

    @AfterAll
    static void closeDuckDb() throws SQLException {
        duckDb.close();
    }

    @BeforeEach
    void openStorage(@TempDir Path root) {
        directory = DataDirectory.create(root);
        restart();
    }

    void restart() {
        storage = new Storage(directory, CLOCK);
    }

    void restartWith(FileIO io, long bufferBytes) {
        storage = new Storage(new StorageFolders(directory, io), new WriteResources(bufferBytes, 2), CLOCK);
    }

    /** Columns named a, b, c and so on. */
    static Schema schema(Type... types) {
        return Schema.of(IntStream.range(0, types.length)
                .mapToObj(i -> Column.of(0, Character.toString('a' + i % 26) + (i < 26 ? "" : i), types[i]))
                .toList());
    }

    static Layout clusteredBy(Integer... columnIds) {
        return Layout.PLAIN.withClustering(List.of(columnIds));
    }

    static List<List<Object>> rows(int count, IntFunction<List<Object>> row) {
        return IntStream.range(0, count).mapToObj(row).toList();
    }

    static RowStream stream(Schema schema, List<List<Object>> rows) {
        return RowStream.of(Lists.partition(rows, 1000).stream()
                .map(some -> Batch.of(schema.types(), some))
                .toList());
    }

    List<DataFile> write(Schema schema, Layout layout, List<List<Object>> rows) {
        try (PendingWrite write = storage.begin()) {
            List<DataFile> files = write.add(schema, layout, stream(schema, rows), new Progress());
            write.keep();
            return files;
        }
    }

    /** A plain file of one column. */
    DataFile write(Type type, Object... values) {
        return write(schema(type), Layout.PLAIN, rows(values.length, i -> Values.list(values[i])))
                .get(0);
    }

    static FileBlocks blocks(DataFile file, int... places) {
        BitSet blocks = new BitSet();
        Arrays.stream(places).forEach(blocks::set);
        return new FileBlocks(file, blocks);
    }

    Path pathOf(DataFile file) {
        return directory.tables().resolve(file.path());
    }

    /** Everything in the tables' and the scratch folder. */
    List<Path> leftOnDisk() throws IOException {
        try (Stream<Path> paths = Files.walk(directory.root())) {
            return paths.filter(path -> path.getNameCount() > directory.tables().getNameCount())
                    .toList();
        }
    }

    List<String> select(String columns, List<DataFile> files) {
        return selectFrom(columns, files.stream().map(this::pathOf).toList());
    }

    static List<String> select(String columns, ScanFiles scanFiles) {
        return scanFiles.groups().stream()
                .flatMap(group -> selectFrom(columns, group.files()).stream())
                .toList();
    }

    private static List<String> selectFrom(String columns, List<Path> files) {
        return query("SELECT " + columns + " FROM read_parquet("
                + files.stream().map(file -> "'" + file + "'").toList() + ")");
    }

    /** Each row as its values with bars between them. */
    static List<String> query(String sql) {
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery("SELECT COLUMNS(*)::VARCHAR FROM (" + sql + ")")) {
            int width = result.getMetaData().getColumnCount();
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (int column = 1; column <= width; column++) {
                    values.add(result.getString(column));
                }
                rows.add(String.join("|", values));
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static void execute(String sql) throws SQLException {
        try (Statement statement = duckDb.createStatement()) {
            statement.execute(sql);
        }
    }
}
