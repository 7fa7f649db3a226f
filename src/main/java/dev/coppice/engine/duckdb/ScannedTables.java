package dev.coppice.engine.duckdb;

import com.google.common.collect.ImmutableSetMultimap;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.CachedBlocks;
import dev.coppice.metadata.FileGroup;
import dev.coppice.sql.plan.Scan;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Tells which table a scan in DuckDB's profile reads, which it knows only by its files.
 *
 * @param firstFiles the first path of each list of files that a table is read from, or the name of its cached rows
 */
record ScannedTables(ImmutableSetMultimap<TableId, String> firstFiles) {
    static final ScannedTables NONE = new ScannedTables(ImmutableSetMultimap.of());

    static ScannedTables of(Map<Scan, List<FileGroup>> inputs) {
        ImmutableSetMultimap.Builder<TableId, String> files = ImmutableSetMultimap.builder();
        inputs.forEach((scan, groups) -> groups.stream()
                .flatMap(ScannedTables::nameOf)
                .forEach(name -> files.put(scan.table().id(), name)));
        return new ScannedTables(files.build());
    }

    private static Stream<String> nameOf(FileGroup group) {
        CachedBlocks cached = group.cached();
        return cached == null
                ? group.files().stream().limit(1).map(Path::toString)
                : Stream.of(cached.database() + ".");
    }

    boolean areSeveral() {
        return firstFiles.keySet().size() > 1;
    }

    /** @param fileNames the first few, between commas; needed only if there are several tables */
    List<TableId> reading(String fileNames) {
        return firstFiles.entries().stream()
                .filter(entry -> !areSeveral() || fileNames.startsWith(entry.getValue()))
                .map(Map.Entry::getKey)
                .distinct()
                .toList();
    }
}
