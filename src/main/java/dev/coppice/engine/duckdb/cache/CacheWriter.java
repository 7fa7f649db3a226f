package dev.coppice.engine.duckdb.cache;

import dev.coppice.common.Progress;
import dev.coppice.engine.duckdb.CachedBlockSql;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.engine.duckdb.DuckDbText;
import dev.coppice.engine.duckdb.ValueSql;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileGroup;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.storage.Storage;
import dev.coppice.storage.parquet.FileShape;
import dev.coppice.storage.scan.ScanFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** Has DuckDB write one file of the scan cache at a time. It is made in {@code scratch/}, so a crash leaves no part of one. */
final class CacheWriter {
    /** DuckDB skips whole row groups. Smaller ones slow a full scan, and leave its blocks half empty. */
    private static final int ROW_GROUP_ROWS = 16_384;

    private static final int DUCKDB_BLOCK_BYTES = 256 << 10;

    private final DuckDb engine;
    private final Storage storage;
    private final Progress progress;
    private volatile @Nullable Statement running;

    CacheWriter(DuckDb engine, Storage storage, Progress progress) {
        this.engine = engine;
        this.storage = storage;
        this.progress = progress;
    }

    /** About what writing a column takes: two row groups of its values, and two of DuckDB's blocks for each leaf. */
    static long memoryFor(int leaves, long valueBytes) {
        return 2 * (ROW_GROUP_ROWS * valueBytes + (long) DUCKDB_BLOCK_BYTES * leaves);
    }

    CacheFile write(String table, Selection selection) throws SQLException, IOException {
        String name = UUID.randomUUID() + ".duckdb";
        Path draft = engine.directory().scratch().resolve(name);
        List<DataFile> files = selection.files();
        try (ScanFiles source =
                storage.open(files.stream().map(storage::allBlocks).toList(), selection.columns(), false, progress)) {
            Manifest manifest = new Manifest(
                    Manifest.FORM,
                    table,
                    selection.columns().stream().map(Column::id).toList(),
                    files.stream()
                            .map(file -> new Manifest.Source(
                                    file.path(),
                                    storage.statistics(file).blocks().size()))
                            .toList());
            create(draft, rowsOf(source.groups().get(0), selection), manifest, rowGroupRows(files));
            source.confirm();
            Path path = Files.createDirectories(engine.directory().cache()).resolve(name);
            return CacheFile.open(engine, Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE));
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** A small table stays on one thread, so that even its sums of floats and its orders repeat. */
    private static int rowGroupRows(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::rows).sum() <= FileShape.MAX_ROWS
                ? FileShape.MAX_ROWS
                : ROW_GROUP_ROWS;
    }

    private void create(Path draft, String rows, Manifest manifest, int rowGroupRows) throws SQLException {
        String database = CacheFile.freshName();
        try (Connection connection = engine.connect();
                Statement statement = connection.createStatement()) {
            running = statement;
            progress.check();
            statement.execute("ATTACH " + DuckDbText.string(draft.toString()) + " AS " + database
                    + " (TYPE duckdb, RECOVERY_MODE no_wal_writes, ROW_GROUP_SIZE " + rowGroupRows + ")");
            String table = database + "." + CachedBlockSql.TABLE;
            statement.execute(
                    "CREATE TABLE " + table + ColumnForms.definitions(rows + " LIMIT " + ROW_GROUP_ROWS, statement));
            statement.execute("INSERT INTO " + table + " " + rows);
            statement.execute("CREATE TABLE " + database + ".manifest AS SELECT "
                    + DuckDbText.string(JsonMapper.shared().writeValueAsString(manifest)) + " AS json");
            statement.execute("CHECKPOINT " + database);
        } finally {
            running = null;
            CacheFile.detach(engine, database);
        }
    }

    /** A positional join keeps the files' order. It also runs on one thread, which leaves the others to users. */
    private String rowsOf(FileGroup source, Selection selection) {
        List<FileStatistics> footers =
                selection.files().stream().map(storage::statistics).toList();
        ToIntFunction<Column> places = source.places();
        String values = selection.columns().stream()
                .map(column -> ValueSql.convert("s" + places.applyAsInt(column), column.type())
                        + ColumnForms.narrowing(column, footers) + " AS c" + column.id())
                .collect(Collectors.joining(", "));
        String names = IntStream.range(0, source.columns().size())
                .mapToObj(place -> "s" + place)
                .collect(Collectors.joining(", "));
        String blockRows = footers.stream()
                .flatMap(file -> file.blocks().stream())
                .map(block -> Long.toString(block.rows()))
                .collect(Collectors.joining(",", "'[", "]'::INT[]"));
        String numbers = "SELECT unnest(repeat([(place - 1)::INT], size)) AS block FROM unnest(" + blockRows
                + ") WITH ORDINALITY AS blocks(size, place)";
        return "SELECT block, " + values + " FROM " + DuckDbText.parquet(source.files(), true) + " AS source(" + names
                + ") POSITIONAL JOIN (" + numbers + ")";
    }

    void interrupt() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            LoggerFactory.getLogger(CacheWriter.class).debug("There is nothing left to interrupt", e);
        }
    }
}
