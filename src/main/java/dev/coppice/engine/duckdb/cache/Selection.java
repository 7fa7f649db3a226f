package dev.coppice.engine.duckdb.cache;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.storage.Storage;
import dev.coppice.storage.footer.FileSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * Chooses what a file of the scan cache holds: what was asked for, and up to a few times as much besides. So it is
 * written again only a few times as a table's use widens.
 *
 * @param bytes their logical size, which the file seldom passes
 */
record Selection(List<DataFile> files, List<Column> columns, long bytes) {
    private static final int GROWTH = 4;

    /** So little is written in a few seconds, whatever was asked for. */
    private static final long SMALL_BYTES = 1 << 30;

    /** The writer holds a few row groups in memory, and a block of DuckDB's for each leaf of each. */
    private static final int MOST_LEAVES = 200;

    private static final int WIDEST_COLUMN_BYTES = 1024;
    private static final int WIDEST_ROW_BYTES = 4096;
    private static final int LARGEST_VALUE_BYTES = 64 << 10;

    /** Both lists keep their order. */
    static Selection of(
            Storage storage,
            List<DataFile> all,
            FileSchema schema,
            Predicate<DataFile> isHotFile,
            Predicate<Column> isHotColumn,
            long mostBytes) {
        List<Column> hotColumns = schema.columns().stream().filter(isHotColumn).toList();
        List<DataFile> files =
                chooseFiles(all, isHotFile, file -> bytesOf(storage, List.of(file), hotColumns), mostBytes);
        List<Column> columns = chooseColumns(storage, files, schema, isHotColumn, mostBytes);
        return new Selection(files, columns, bytesOf(storage, files, columns));
    }

    private static List<DataFile> chooseFiles(
            List<DataFile> all, Predicate<DataFile> isHot, ToLongFunction<DataFile> bytesOf, long mostBytes) {
        List<DataFile> hot = all.stream().filter(isHot).toList();
        if (all.stream().mapToLong(bytesOf).sum()
                <= allowance(hot.stream().mapToLong(bytesOf).sum(), mostBytes)) {
            return all;
        }
        // The last partitions are the likeliest to be read again.
        int first = hot.size();
        for (long bytes = 0; first > 0 && (bytes += bytesOf.applyAsLong(hot.get(first - 1))) <= mostBytes; ) {
            first--;
        }
        return hot.subList(first, hot.size());
    }

    private static List<Column> chooseColumns(
            Storage storage, List<DataFile> files, FileSchema schema, Predicate<Column> isHot, long mostBytes) {
        Map<Column, Long> sizes = new HashMap<>();
        schema.columns().forEach(column -> sizes.put(column, bytesOf(storage, files, List.of(column))));
        List<FileSchema.Field> candidates = new ArrayList<>(schema.fields());
        candidates.sort(Comparator.comparing((FileSchema.Field field) -> !isHot.test(field.column()))
                .thenComparing(field -> sizes.getOrDefault(field.column(), 0L)));
        long room = allowance(
                bytesOf(storage, files, schema.columns().stream().filter(isHot).toList()), mostBytes);
        long leaves = MOST_LEAVES;
        long rowBytes = WIDEST_ROW_BYTES;
        Set<Column> chosen = new HashSet<>();
        for (FileSchema.Field field : candidates) {
            Column column = field.column();
            long size = sizes.getOrDefault(column, 0L);
            long width = widthOf(storage, files, column);
            int leafCount = field.endLeaf() - field.firstLeaf();
            if (size <= room && leafCount <= leaves && width <= Math.min(rowBytes, WIDEST_COLUMN_BYTES)) {
                chosen.add(column);
                room -= size;
                leaves -= leafCount;
                rowBytes -= width;
            }
        }
        return schema.columns().stream().filter(chosen::contains).toList();
    }

    private static long allowance(long hotBytes, long mostBytes) {
        return Math.min(mostBytes, Math.max(SMALL_BYTES, GROWTH * hotBytes));
    }

    private static long bytesOf(Storage storage, List<DataFile> files, List<Column> columns) {
        return files.stream()
                .map(storage::statistics)
                .flatMapToLong(
                        statistics -> columns.stream().mapToLong(column -> statistics.logicalBytes(column, List.of())))
                .sum();
    }

    /** The mean size of a value, or more than any limit if one is very large. */
    private static long widthOf(Storage storage, List<DataFile> files, Column column) {
        long rows = 1;
        for (DataFile file : files) {
            Map<Integer, Integer> largest = file.largeValues();
            if (largest != null && largest.getOrDefault(column.id(), 0) > LARGEST_VALUE_BYTES) {
                return Long.MAX_VALUE;
            }
            rows += file.rows();
        }
        return bytesOf(storage, files, List.of(column)) / rows;
    }

    boolean addsNothingTo(CacheFile cached) {
        return files.stream().allMatch(cached::holds) && columns.stream().allMatch(cached::holds);
    }

    boolean isEmpty() {
        return files.isEmpty() || columns.isEmpty();
    }
}
