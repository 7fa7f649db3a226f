package dev.coppice.catalog.snapshot;

import com.google.common.collect.Maps;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds a dataset with its tables and routines by name, and gives a changed copy for each change.
 *
 * @param histories by their tables' names; none is empty
 */
public record DatasetContents(
        Dataset dataset,
        SortedMap<String, Table> tables,
        SortedMap<String, Routine> routines,
        Map<String, TableHistory> histories) {

    public static DatasetContents empty(Dataset dataset) {
        return new DatasetContents(dataset, Collections.emptySortedMap(), Collections.emptySortedMap(), Map.of());
    }

    public TableHistory history(String name) {
        return Objects.requireNonNullElseGet(histories.get(name), TableHistory::empty);
    }

    public DatasetContents with(Dataset changed) {
        return new DatasetContents(changed, tables, routines, histories);
    }

    public DatasetContents withTable(String name, @Nullable Table table) {
        return new DatasetContents(dataset, with(tables, name, table), routines, histories);
    }

    public DatasetContents withRoutine(String name, @Nullable Routine routine) {
        return new DatasetContents(dataset, tables, with(routines, name, routine), histories);
    }

    public DatasetContents withHistory(String name, TableHistory history) {
        return new DatasetContents(
                dataset, tables, routines, with(histories, name, history.isEmpty() ? null : history));
    }

    public DatasetContents withHistories(Map<String, TableHistory> all) {
        return new DatasetContents(
                dataset, tables, routines, Map.copyOf(Maps.filterValues(all, each -> !each.isEmpty())));
    }

    private static <V> SortedMap<String, V> with(Map<String, V> map, String name, @Nullable V value) {
        SortedMap<String, V> copy = new TreeMap<>(map);
        copy.compute(name, (key, old) -> value);
        return Collections.unmodifiableSortedMap(copy);
    }
}
