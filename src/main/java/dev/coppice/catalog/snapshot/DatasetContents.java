package dev.coppice.catalog.snapshot;

import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Holds a dataset with its tables and routines by name, and gives a changed copy for each change. */
public record DatasetContents(Dataset dataset, SortedMap<String, Table> tables, SortedMap<String, Routine> routines) {

    public static DatasetContents empty(Dataset dataset) {
        return new DatasetContents(dataset, Collections.emptySortedMap(), Collections.emptySortedMap());
    }

    public DatasetContents with(Dataset changed) {
        return new DatasetContents(changed, tables, routines);
    }

    public DatasetContents withTable(String name, @Nullable Table table) {
        return new DatasetContents(dataset, with(tables, name, table), routines);
    }

    public DatasetContents withRoutine(String name, @Nullable Routine routine) {
        return new DatasetContents(dataset, tables, with(routines, name, routine));
    }

    private static <V> SortedMap<String, V> with(SortedMap<String, V> map, String name, @Nullable V value) {
        SortedMap<String, V> copy = new TreeMap<>(map);
        copy.compute(name, (key, old) -> value);
        return Collections.unmodifiableSortedMap(copy);
    }
}
