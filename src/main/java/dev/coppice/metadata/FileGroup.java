package dev.coppice.metadata;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Groups Parquet files that have the same columns, so that an engine can read them together.
 *
 * @param columns the files' top-level columns in order, with the names and types that they were written with; the ids
 *     tie them to a table's columns of today
 * @param root what to take off the front of a file's path to get its {@link Column#FILE_NAME}
 * @param inNanoseconds the places of the timestamps that are held in nanoseconds, as only users' files do
 * @param cached what to read of it, if it is one file of the scan cache instead
 */
public record FileGroup(
        List<Path> files,
        List<Column> columns,
        Path root,
        Set<Integer> inNanoseconds,
        @Nullable CachedBlocks cached) {

    public FileGroup(List<Path> files, List<Column> columns, Path root, Set<Integer> inNanoseconds) {
        this(files, columns, root, inNanoseconds, null);
    }

    public FileGroup(List<Path> files, List<Column> columns, Path root) {
        this(files, columns, root, Set.of());
    }

    public static FileGroup cached(Path file, List<Column> columns, CachedBlocks blocks) {
        return new FileGroup(List.of(file), columns, file, Set.of(), blocks);
    }

    /** Tells where among the files' columns a table's column is, or -1 if they lack it. */
    public ToIntFunction<Column> places() {
        Map<Integer, Integer> byId = new HashMap<>();
        IntStream.range(0, columns.size())
                .forEach(place -> byId.putIfAbsent(columns.get(place).id(), place));
        return source -> byId.getOrDefault(source.id(), -1);
    }
}
