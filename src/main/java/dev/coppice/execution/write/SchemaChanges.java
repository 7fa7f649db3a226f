package dev.coppice.execution.write;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.write.Destination.Allowance;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.type.ArrayType;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** How a table's schema may meet another, by columns' names, without a file being rewritten. */
public final class SchemaChanges {
    private final TableId table;
    private final Set<Allowance> allowances;

    private SchemaChanges(TableId table, Set<Allowance> allowances) {
        this.table = table;
        this.allowances = allowances;
    }

    /** The table's schema once rows of another have been appended. Those rows may lack columns. */
    static Schema forAppend(Table table, Schema appended, Set<Allowance> allowances) {
        return new SchemaChanges(table.id(), allowances).merge(table.schema(), appended.columns(), "", false);
    }

    /** The table's schema after an edit, which states every column, and may add, relax and describe them. */
    public static Schema forEdit(Table table, Schema edited) {
        return new SchemaChanges(table.id(), EnumSet.allOf(Allowance.class))
                .merge(table.schema(), edited.columns(), "", true);
    }

    private Schema merge(Schema existing, List<Column> incoming, String prefix, boolean edit) {
        Schema merged = existing;
        for (Column column : incoming) {
            String path = prefix + column.name();
            Optional<Column> old = existing.column(column.name());
            if (old.isPresent()) {
                merged = merged.replacing(merge(old.get(), column, path, edit));
            } else if (!allowances.contains(Allowance.ALLOW_FIELD_ADDITION)) {
                throw mismatch("Cannot add fields (field: " + path + ")");
            } else if (column.required() && edit) {
                throw mismatch("Cannot add required fields to an existing schema. (field: " + path + ")");
            } else {
                merged = merged.adding(column.withRequired(false));
            }
        }
        Schema others = Schema.of(incoming);
        for (Column column : existing.columns()) {
            boolean needed = edit || (column.required() && column.defaultValue() == null);
            if (needed && others.column(column.name()).isEmpty()) {
                if (edit || !allowances.contains(Allowance.ALLOW_FIELD_RELAXATION)) {
                    throw mismatch("Field " + prefix + column.name() + " is missing in new schema");
                }
                merged = merged.replacing(column.withRequired(false));
            }
        }
        return merged;
    }

    private Column merge(Column old, Column incoming, String path, boolean edit) {
        if (!FieldTypes.name(old.type()).equals(FieldTypes.name(incoming.type()))) {
            throw mismatch("Field " + path + " has changed type from " + FieldTypes.name(old.type()) + " to "
                    + FieldTypes.name(incoming.type()));
        }
        if (old.type() instanceof ArrayType != incoming.type() instanceof ArrayType
                || (edit && incoming.required() && !old.required())) {
            throw mismatch("Field " + path + " has changed mode from " + FieldTypes.mode(old) + " to "
                    + FieldTypes.mode(incoming));
        }
        if (edit && incoming.limits() != null && !incoming.limits().equals(old.limits())) {
            throw mismatch(
                    "Field " + path + " has changed its maxLength, precision or scale. Use ALTER COLUMN SET DATA TYPE");
        }
        Column merged = allowances.contains(Allowance.ALLOW_FIELD_RELAXATION) && !incoming.required()
                ? old.withRequired(false)
                : old;
        if (edit) {
            merged = merged.withDescription(incoming.description()).withDefaultValue(incoming.defaultValue());
        }
        return old.fields().isEmpty()
                ? merged
                : merged.withFields(merge(Schema.of(old.fields()), incoming.fields(), path + ".", edit)
                        .columns());
    }

    private CoppiceException mismatch(String cause) {
        return CoppiceException.invalid("Provided Schema does not match " + table.describe() + ". " + cause);
    }
}
