package dev.coppice.sql.statement;

import com.google.common.collect.Streams;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IfExistsContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.TypeLimits;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The changes that ALTER TABLE makes to columns, and the rules that they keep. */
final class Alterations {
    private Alterations() {}

    static <T> UnaryOperator<T> inTurn(List<UnaryOperator<T>> changes) {
        return first -> {
            T value = first;
            for (UnaryOperator<T> change : changes) {
                value = change.apply(value);
            }
            return value;
        };
    }

    static Column column(Table table, IdentifierContext name) {
        return table.schema()
                .column(Syntax.name(name))
                .orElseThrow(() -> Syntax.error(name, "Column not found: " + Syntax.name(name)));
    }

    /** A change to one column, or none if the column is missing and may be. */
    static UnaryOperator<Table> onColumn(
            IdentifierContext name, @Nullable IfExistsContext ifExists, BiFunction<Table, Column, Schema> change) {
        return table ->
                ifExists != null && table.schema().column(Syntax.name(name)).isEmpty()
                        ? table
                        : table.withSchema(Syntax.at(name, () -> change.apply(table, column(table, name))));
    }

    static Schema add(Table table, Column column) {
        checkFree(table, column.name());
        if (column.required()) {
            throw CoppiceException.invalidQuery(
                    "Cannot add required fields to an existing schema. (field: " + column.name() + ")");
        }
        if (column.defaultValue() != null) {
            throw CoppiceException.invalidQuery(
                    "Add field with default value to an existing table schema is not supported. "
                            + "Add the column, then use ALTER COLUMN SET DEFAULT, and then UPDATE the existing rows");
        }
        return table.schema().adding(column);
    }

    static Schema drop(Table table, Column column) {
        checkOutsideLayout(table, column, "dropped");
        if (table.options().keys().stream().anyMatch(key -> key.columnIds().contains(column.id()))) {
            throw CoppiceException.invalidQuery(
                    "Column " + column.name() + " cannot be dropped, because it is part of a key");
        }
        if (table.schema().columns().size() == 1) {
            throw CoppiceException.invalidQuery(
                    "Column " + column.name() + " cannot be dropped, because it is the table's last");
        }
        return table.schema().dropping(column);
    }

    static Schema rename(Table table, Column column, String name) {
        checkOutsideLayout(table, column, "renamed");
        if (!name.equalsIgnoreCase(column.name())) {
            checkFree(table, name);
        }
        return table.schema().replacing(column.withName(name));
    }

    /** Only to a type that holds every value of the old one. */
    static Schema retype(Table table, Column old, Column wanted) {
        if (!widens(old, wanted)) {
            throw CoppiceException.invalidQuery(
                    "ALTER TABLE ALTER COLUMN SET DATA TYPE requires that the existing column type ("
                            + ColumnTypes.sql(old) + ") is assignable to the new type (" + ColumnTypes.sql(wanted)
                            + ")");
        }
        if (!old.type().equals(wanted.type())) {
            checkOutsideLayout(table, old, "given another type");
        }
        return table.schema()
                .replacing(new Column(
                        old.id(),
                        old.name(),
                        wanted.type(),
                        old.required(),
                        old.description(),
                        wanted.limits(),
                        old.defaultValue(),
                        wanted.fields()));
    }

    private static boolean widens(Column old, Column wanted) {
        if (old.type() instanceof ArrayType != wanted.type() instanceof ArrayType
                || old.fields().size() != wanted.fields().size()) {
            return false;
        }
        if (!old.fields().isEmpty()) {
            return Streams.zip(
                            old.fields().stream(),
                            wanted.fields().stream(),
                            (from, to) -> from.name().equals(to.name())
                                    && (from.required() || !to.required())
                                    && widens(from, to))
                    .allMatch(Boolean::booleanValue);
        }
        boolean isNumber = old.type() instanceof ScalarType scalar && scalar.isNumber();
        TypeLimits from = old.limits();
        TypeLimits to = wanted.limits();
        return (isNumber
                        ? Coercions.coerces(old.type(), wanted.type())
                        : old.type().equals(wanted.type()))
                && (to == null
                        || (from != null
                                && to.scale() >= from.scale()
                                && to.size() - to.scale() >= from.size() - from.scale()));
    }

    private static void checkFree(Table table, String name) {
        if (table.schema().column(name).isPresent()) {
            throw CoppiceException.invalidQuery("Column already exists: " + name);
        }
    }

    private static void checkOutsideLayout(Table table, Column column, String changed) {
        if (arranges(column, table.layout())) {
            throw CoppiceException.invalidQuery("Column " + column.name() + " cannot be " + changed
                    + ", because the table is partitioned or clustered by it");
        }
    }

    /** Whether the layout partitions or clusters by the column. */
    static boolean arranges(Column column, Layout layout) {
        Partitioning partitioning = layout.partitioning();
        return layout.clustering().contains(column.id())
                || (partitioning != null && partitioning.columnId() == column.id());
    }
}
