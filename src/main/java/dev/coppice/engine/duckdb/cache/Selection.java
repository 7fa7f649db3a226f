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

    private static final int WIDEST_COLUMN_BYTES = 1024;
    private static final int LARGEST_VALUE_BYTES = 64 << 10;

    /** In bytes: of the file, and of the engine's memory while it is written. */
    record Limits(long disk, long memory) {}

    /** Both lists keep their order. */
    static Selection of(
            Storage storage,
            List<DataFile> all,
            FileSchema schema,
            Predicate<DataFile> isHotFile,
            Predicate<Column> isHotColumn,
            Limits limits) {
        List<Column> hotColumns = schema.columns().stream().filter(isHotColumn).toList();
        List<DataFile> files =
                chooseFiles(all, isHotFile, file -> bytesOf(storage, List.of(file), hotColumns), limits.disk);
        List<Column> columns = chooseColumns(storage, files, schema, isHotColumn, limits);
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
            Storage storage, List<DataFile> files, FileSchema schema, Predicate<Column> isHot, Limits limits) {
        Map<Column, Long> sizes = new HashMap<>();
        schema.columns().forEach(column -> sizes.put(column, bytesOf(storage, files, List.of(column))));
        List<FileSchema.Field> candidates = new ArrayList<>(schema.fields());
        candidates.sort(Comparator.comparing((FileSchema.Field field) -> !isHot.test(field.column()))
                .thenComparing(field -> sizes.getOrDefault(field.column(), 0L)));
        long room = allowance(
                bytesOf(storage, files, schema.columns().stream().filter(isHot).toList()), limits.disk);
        long memory = limits.memory;
        Set<Column> chosen = new HashSet<>();
        for (FileSchema.Field field : candidates) {
            Column column = field.column();
            long size = sizes.getOrDefault(column, 0L);
            long width = widthOf(storage, files, column);
            long needed = CacheWriter.memoryFor(field.endLeaf() - field.firstLeaf(), width);
            // A column stays once it is in, so those that nobody asked for leave half for those that will be.
            long reserved = isHot.test(column) ? 0 : limits.memory / 2;
            if (size <= room && width <= WIDEST_COLUMN_BYTES && needed <= memory - reserved) {
                chosen.add(column);
                room -= size;
                memory -= needed;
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

    /** The mean size of a value, or the size of the largest if that is very large. */
    private static long widthOf(Storage storage, List<DataFile> files, Column column) {
        long rows = 1;
        for (DataFile file : files) {
            Map<Integer, Integer> largest = file.largeValues();
            if (largest != null && largest.getOrDefault(column.id(), 0) > LARGEST_VALUE_BYTES) {
                return largest.getOrDefault(column.id(), 0);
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
