package dev.coppice.engine.duckdb.cache;

import dev.coppice.engine.duckdb.CachedBlockSql;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.engine.duckdb.DuckDbText;
import dev.coppice.metadata.CachedBlocks;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileGroup;
import dev.coppice.storage.footer.FileSplit;
import dev.coppice.storage.scan.SplitCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.json.JsonMapper;

/** Some columns of some Parquet files with one schema, as a DuckDB database that is open for reading. It never changes. */
final class CacheFile {
    private static final AtomicLong NAMES = new AtomicLong();

    private final DuckDb engine;
    private final Path path;
    private final String database;
    private final Manifest manifest;
    private final Set<Integer> columns;
    private final long bytes;
    private final Map<String, Integer> firstBlocks = new HashMap<>();
    private final int blockCount;

    private CacheFile(DuckDb engine, Path path, String database, Manifest manifest) {
        this.engine = engine;
        this.path = path;
        this.database = database;
        this.manifest = manifest;
        this.columns = Set.copyOf(manifest.columns());
        this.bytes = path.toFile().length();
        int next = 0;
        for (Manifest.Source source : manifest.sources()) {
            firstBlocks.put(source.path(), next);
            next += source.blocks();
        }
        this.blockCount = next;
    }

    static String freshName() {
        return "cache" + NAMES.incrementAndGet();
    }

    static CacheFile open(DuckDb engine, Path path) throws SQLException {
        String database = freshName();
        try (Connection connection = engine.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "ATTACH " + DuckDbText.string(path.toString()) + " AS " + database + " (TYPE duckdb, READ_ONLY)");
            try (ResultSet row = statement.executeQuery("FROM " + database + ".manifest")) {
                row.next();
                Manifest manifest = JsonMapper.shared().readValue(row.getString(1), Manifest.class);
                if (manifest.form() != Manifest.FORM) {
                    throw new SQLException("Another release wrote it");
                }
                return new CacheFile(engine, path, database, manifest);
            } catch (SQLException | RuntimeException e) {
                detach(engine, database);
                throw e;
            }
        }
    }

    static void detach(DuckDb engine, String database) throws SQLException {
        try (Connection connection = engine.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("DETACH DATABASE IF EXISTS " + database);
        }
    }

    Manifest manifest() {
        return manifest;
    }

    long bytes() {
        return bytes;
    }

    boolean holds(DataFile file) {
        return firstBlocks.containsKey(file.path());
    }

    boolean holds(Column column) {
        return columns.contains(column.id());
    }

    /** It must hold the columns, and some split's file. Empty if a slice would be read sooner. */
    Optional<SplitCache.Hit> select(CacheLease.Wanted wanted) {
        List<FileSplit> splits = wanted.splits();
        BitSet ofFiles = new BitSet(blockCount);
        BitSet chosen = new BitSet(blockCount);
        List<FileSplit> missed = new ArrayList<>();
        long chosenBytes = 0;
        for (FileSplit split : splits) {
            Integer first = firstBlocks.get(split.file().path());
            if (first == null) {
                missed.add(split);
            } else {
                split.forEachRun((from, to) -> chosen.set(first + from, first + to));
                ofFiles.set(first, first + split.footer().blocks().size());
                chosenBytes += split.approximateBytes(wanted.columns());
            }
        }
        if (wanted.skipsByItself()) {
            ofFiles.clear(0, chosen.nextSetBit(0));
            ofFiles.clear(chosen.length(), blockCount);
            chosen.or(ofFiles);
        }
        if (!CachedBlockSql.isQuick(chosen)) {
            return Optional.empty();
        }
        List<Column> held = splits.get(0).footer().schema().columns().stream()
                .filter(this::holds)
                .toList();
        return Optional.of(new SplitCache.Hit(
                FileGroup.cached(path, held, new CachedBlocks(database, chosen, blockCount, chosenBytes)), missed));
    }

    /** No query may be reading it. */
    void delete() throws SQLException, IOException {
        try {
            detach(engine, database);
        } finally {
            Files.deleteIfExists(path);
        }
    }
}
