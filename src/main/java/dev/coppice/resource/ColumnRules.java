package dev.coppice.resource;

import com.google.common.collect.Streams;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.statement.ColumnTypes;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.TypeLimits;
import org.jspecify.annotations.Nullable;

/** Decides how the columns of a table may change. It pairs them by id, so it sees a rename as one. */
final class ColumnRules {
    private ColumnRules() {}

    static void check(Table old, Table changed) {
        for (Column column : changed.schema().columns()) {
            if (old.schema().has(column.id())) {
                checkAltered(old, old.schema().column(column.id()), column);
            } else {
                checkFree(old, column);
                checkAdded(column, column.name());
            }
        }
        old.schema().columns().stream()
                .filter(column -> !changed.schema().has(column.id()))
                .forEach(column -> checkDropped(old, column));
    }

    /** An external table's columns only say how to read its files, so it may have any that its keys allow. */
    static void checkExternal(Table changed) {
        if (changed.schema().columns().isEmpty()) {
            throw CoppiceException.invalid(changed.id().describe() + " must keep at least one column");
        }
        if (!changed.options().keys().stream()
                .flatMap(key -> key.columnIds().stream())
                .allMatch(changed.schema()::has)) {
            throw CoppiceException.invalid(changed.id().describe() + " must keep the columns of its keys");
        }
    }

    /** Whether files of the old schema hold some value in a type that the new one does not have. A new field is no matter. */
    static boolean needsNewFiles(Schema old, Schema changed) {
        return changed.columns().stream()
                .anyMatch(column -> old.has(column.id()) && changesType(old.column(column.id()), column));
    }

    private static boolean changesType(Column old, Column changed) {
        return old.fields().isEmpty()
                ? !old.type().equals(changed.type())
                : Streams.zip(old.fields().stream(), changed.fields().stream(), ColumnRules::changesType)
                        .anyMatch(Boolean::booleanValue);
    }

    /** The rows that are there have no value for it. */
    private static void checkAdded(Column column, String path) {
        if (column.required()) {
            throw CoppiceException.invalid("Cannot add required fields to an existing schema. (field: " + path + ")");
        }
        if (column.defaultValue() != null) {
            throw CoppiceException.invalid("Add field with default value to an existing table schema is not supported. "
                    + "Add the column, then use ALTER COLUMN SET DEFAULT, and then UPDATE the existing rows");
        }
    }

    private static void checkDropped(Table table, Column column) {
        checkOutsideLayout(table, column, "dropped");
        if (table.options().keys().stream().anyMatch(key -> key.columnIds().contains(column.id()))) {
            throw CoppiceException.invalid(
                    "Column " + column.name() + " cannot be dropped, because it is part of a key");
        }
        if (table.schema().columns().size() == 1) {
            throw CoppiceException.invalid(
                    "Column " + column.name() + " cannot be dropped, because it is the table's last");
        }
    }

    private static void checkAltered(Table table, Column old, Column changed) {
        if (!changed.name().equals(old.name())) {
            checkOutsideLayout(table, old, "renamed");
            checkFree(table, changed);
        }
        checkWidened(old, changed, old.name());
        Partitioning partitioning = table.layout().partitioning();
        if (changesType(old, changed) && partitioning != null && partitioning.columnId() == old.id()) {
            throw CoppiceException.invalid(
                    "Column " + old.name() + " cannot be given another type, because the table is partitioned by it");
        }
    }

    /** The changed column must hold every value of the old one. A struct keeps its fields, and may gain some after them. */
    private static void checkWidened(Column old, Column changed, String path) {
        if (changed.required() && !old.required()) {
            throw CoppiceException.invalid("Field " + path + " has changed mode from " + FieldTypes.mode(old) + " to "
                    + FieldTypes.mode(changed));
        }
        if (old.fields().isEmpty()) {
            if (!widensType(old.type(), changed.type()) || !widensLimits(old.limits(), changed.limits())) {
                throw CoppiceException.invalid(ColumnTypes.notAssignable(old, changed) + " (field: " + path + ")");
            }
            return;
        }
        for (int i = 0; i < changed.fields().size(); i++) {
            Column field = changed.fields().get(i);
            if (i < old.fields().size()) {
                checkWidened(old.fields().get(i), field, path + "." + field.name());
            } else {
                checkAdded(field, path + "." + field.name());
            }
        }
    }

    private static boolean widensType(Type from, Type to) {
        return from instanceof ScalarType scalar && scalar.isNumber() ? Coercions.coerces(from, to) : from.equals(to);
    }

    private static boolean widensLimits(@Nullable TypeLimits from, @Nullable TypeLimits to) {
        return to == null
                || (from != null && to.scale() >= from.scale() && to.size() - to.scale() >= from.size() - from.scale());
    }

    private static void checkFree(Table table, Column column) {
        if (table.schema()
                .column(column.name())
                .filter(other -> other.id() != column.id())
                .isPresent()) {
            throw CoppiceException.invalid("Column already exists: " + column.name());
        }
    }

    private static void checkOutsideLayout(Table table, Column column, String changed) {
        if (table.layout().arrangesBy(column)) {
            throw CoppiceException.invalid("Column " + column.name() + " cannot be " + changed
                    + ", because the table is partitioned or clustered by it");
        }
    }
}
