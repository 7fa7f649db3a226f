package dev.coppice.execution.write;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.write.Destination.Allowance;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides how a table's schema meets that of appended rows, by columns' names, without a file being rewritten. */
public final class SchemaChanges {
    public static final String MISMATCH = "Provided Schema does not match ";

    private final TableId table;
    private final Set<Allowance> allowances;

    private SchemaChanges(TableId table, Set<Allowance> allowances) {
        this.table = table;
        this.allowances = allowances;
    }

    /** The table's schema once rows of another have been appended. Those rows may lack columns. */
    static Schema forAppend(Table table, Schema appended, Set<Allowance> allowances) {
        return new SchemaChanges(table.id(), allowances).merge(table.schema(), appended.columns(), "");
    }

    private Schema merge(Schema existing, List<Column> incoming, String prefix) {
        Map<String, Integer> places = existing.placesByName();
        List<Column> columns = new ArrayList<>(existing.columns());
        int lastId = existing.lastId();
        for (Column column : incoming) {
            String path = prefix + column.name();
            Integer place = places.get(column.name());
            if (place != null) {
                columns.set(place, merge(existing.columns().get(place), column, path));
            } else if (!allowances.contains(Allowance.ALLOW_FIELD_ADDITION)) {
                throw mismatch("Cannot add fields (field: " + path + ")");
            } else {
                columns.add(column.withRequired(false).withId(++lastId));
            }
        }
        Schema merged = new Schema(columns, lastId);
        Set<String> given = Schema.of(incoming).placesByName().keySet();
        for (Column column : existing.columns()) {
            boolean needed = column.required() && column.defaultValue() == null;
            if (needed && !given.contains(column.name())) {
                if (!allowances.contains(Allowance.ALLOW_FIELD_RELAXATION)) {
                    throw mismatch("Field " + prefix + column.name() + " is missing in new schema");
                }
                merged = merged.replacing(column.withRequired(false));
            }
        }
        return merged;
    }

    private Column merge(Column old, Column incoming, String path) {
        FieldTypes.difference(old, incoming).ifPresent(difference -> {
            throw mismatch("Field " + path + " " + difference);
        });
        Column merged = allowances.contains(Allowance.ALLOW_FIELD_RELAXATION) && !incoming.required()
                ? old.withRequired(false)
                : old;
        if (!incoming.policyTags().isEmpty() && old.policyTags().isEmpty()) {
            merged = merged.withPolicyTag(incoming.policyTag());
        }
        return old.fields().isEmpty()
                ? merged
                : merged.withFields(merge(Schema.of(old.fields()), incoming.fields(), path + ".")
                        .columns());
    }

    private CoppiceException mismatch(String cause) {
        return CoppiceException.invalid(MISMATCH + table.describe() + ". " + cause);
    }
}
