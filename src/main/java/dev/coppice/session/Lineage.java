package dev.coppice.session;

import com.google.common.collect.Maps;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Follows a table's columns back through its versions, by their ids where those last, and otherwise by their names. */
final class Lineage {
    private final List<Column> shown;

    /** By a shown column's place. The version that has been reached may lack the id. */
    private final Map<Integer, Integer> ids = new HashMap<>();

    /** The same for those that wait for a version with their name. */
    private final Map<Integer, String> names = new HashMap<>();

    private Schema reached;

    Lineage(Schema latest) {
        shown = new ArrayList<>(latest.columns());
        reached = latest;
        for (int place = 0; place < shown.size(); place++) {
            ids.put(place, shown.get(place).id());
        }
    }

    List<Column> shown() {
        return List.copyOf(shown);
    }

    /** By a shown column's place, what it is in the version that has been reached. */
    Map<Integer, Column> sources() {
        Map<Integer, Column> byId = Maps.uniqueIndex(reached.columns(), Column::id);
        return Map.copyOf(Maps.transformValues(
                Maps.filterValues(ids, byId::containsKey), id -> Objects.requireNonNull(byId.get(id))));
    }

    void goBackTo(Schema earlier, boolean keepsIds) {
        if (!keepsIds) {
            sources().forEach((place, column) -> names.put(place, column.name()));
            ids.clear();
        }
        Map.copyOf(names)
                .forEach((place, name) -> earlier.column(name)
                        .filter(column -> !ids.containsValue(column.id()))
                        .ifPresent(column -> {
                            ids.put(place, column.id());
                            names.remove(place);
                        }));
        reached = earlier;
    }

    /** Also shows each column of the version that has been reached which no shown one can hold as it is. */
    void showAll() {
        sources().forEach((place, column) -> {
            if (!column.type().equals(shown.get(place).type())) {
                ids.remove(place);
            }
        });
        for (Column column : reached.columns()) {
            if (!ids.containsValue(column.id())) {
                ids.put(shown.size(), column.id());
                shown.add(column.withName(freeName(column.name())));
            }
        }
    }

    private String freeName(String name) {
        return shown.stream().anyMatch(column -> column.name().equalsIgnoreCase(name))
                ? freeName(name + "_before")
                : name;
    }
}
