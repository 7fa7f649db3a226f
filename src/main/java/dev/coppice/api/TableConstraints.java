package dev.coppice.api;

import com.google.common.collect.Streams;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.KeyConstraint;
import dev.coppice.metadata.KeyConstraints;
import dev.coppice.metadata.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A table's primary and foreign keys on the wire. */
final class TableConstraints {
    private static final String FIELD = "tableConstraints";

    private TableConstraints() {}

    /**
     * The table with the keys that its resource states.
     *
     * @param tables finds those that new foreign keys reference
     */
    static Table read(JsonNode resource, Table table, Function<TableId, Table> tables) {
        List<KeyConstraint> keys = new ArrayList<>();
        List<String> primary = Wire.texts(resource.path(FIELD).at("/primaryKey/columns"));
        if (!primary.isEmpty()) {
            keys.add(new KeyConstraint(KeyConstraints.PRIMARY, ids(table, primary), null, List.of()));
        }
        for (JsonNode foreign : resource.path(FIELD).path("foreignKeys")) {
            String name = Wire.text(foreign, "name");
            TableId parent =
                    Wire.tableId(foreign.path("referencedTable"), table.id().projectId());
            KeyConstraint key = new KeyConstraint(
                    name.isEmpty() ? KeyConstraints.freeName(keys) : name,
                    ids(table, columns(foreign, "referencingColumn")),
                    parent,
                    columns(foreign, "referencedColumn"));
            KeyConstraints.checkFree(table, keys, key);
            if (!table.options().keys().contains(key)) {
                KeyConstraints.checkReferable(tables.apply(parent), key.referencedColumns());
            }
            keys.add(key);
        }
        return table.withOptions(table.options().withKeys(keys));
    }

    private static List<String> columns(JsonNode foreignKey, String side) {
        return foreignKey
                .path("columnReferences")
                .valueStream()
                .map(pair -> Wire.required(pair, side))
                .toList();
    }

    private static List<Integer> ids(Table table, List<String> names) {
        return names.stream()
                .map(name -> table.schema()
                        .column(name)
                        .orElseThrow(() -> CoppiceException.invalid(
                                FIELD + " has " + name + ", which is not a top-level column of "
                                        + table.id().describe()))
                        .id())
                .toList();
    }

    static void write(Table table, ObjectNode resource) {
        for (KeyConstraint key : table.options().keys()) {
            ObjectNode constraints = resource.withObjectProperty(FIELD);
            List<String> columns = KeyConstraints.columnNames(key, table);
            if (key.references() == null) {
                columns.forEach(constraints.putObject("primaryKey").putArray("columns")::add);
                continue;
            }
            ArrayNode pairs = constraints
                    .withArrayProperty("foreignKeys")
                    .addObject()
                    .put("name", key.name())
                    .set("referencedTable", Wire.reference(key.references()))
                    .putArray("columnReferences");
            Streams.forEachPair(
                    columns.stream(),
                    key.referencedColumns().stream(),
                    (own, other) ->
                            pairs.addObject().put("referencingColumn", own).put("referencedColumn", other));
        }
    }
}
