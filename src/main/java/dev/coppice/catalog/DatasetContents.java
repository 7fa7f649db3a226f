package dev.coppice.catalog;

import dev.coppice.model.Dataset;
import dev.coppice.model.Routine;
import dev.coppice.model.Table;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A dataset with its tables and routines, by name. */
record DatasetContents(Dataset dataset, SortedMap<String, Table> tables, SortedMap<String, Routine> routines) {

    static DatasetContents empty(Dataset dataset) {
        return new DatasetContents(dataset, Collections.emptySortedMap(), Collections.emptySortedMap());
    }

    DatasetContents with(Dataset changed) {
        return new DatasetContents(changed, tables, routines);
    }

    DatasetContents withTable(String name, @Nullable Table table) {
        return new DatasetContents(dataset, with(tables, name, table), routines);
    }

    DatasetContents withRoutine(String name, @Nullable Routine routine) {
        return new DatasetContents(dataset, tables, with(routines, name, routine));
    }

    private static <V> SortedMap<String, V> with(SortedMap<String, V> map, String name, @Nullable V value) {
        SortedMap<String, V> copy = new TreeMap<>(map);
        copy.compute(name, (key, old) -> value);
        return Collections.unmodifiableSortedMap(copy);
    }
}
