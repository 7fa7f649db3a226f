package dev.coppice.sql.statement;

import com.google.common.collect.Streams;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IfExistsContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.type.ArrayType;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds the functions that the clauses of ALTER stand for. */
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

    /** SET DATA TYPE changes only types: it keeps arrays as arrays, and structs' fields by name. */
    static Column retyped(Column old, Column wanted) {
        if (!sameShape(old, wanted)) {
            throw CoppiceException.invalidQuery(ColumnTypes.notAssignable(old, wanted));
        }
        Column retyped = old.withTypeOf(wanted);
        return old.fields().isEmpty()
                ? retyped
                : retyped.withFields(
                        Streams.zip(old.fields().stream(), wanted.fields().stream(), Alterations::retypedField)
                                .toList());
    }

    /** A field's mode is part of its struct's type. It keeps its policy tag, and what else the new type does not state. */
    private static Column retypedField(Column old, Column wanted) {
        return retyped(old, wanted)
                .withRequired(wanted.required())
                .withDescription((wanted.description().isEmpty() ? old : wanted).description());
    }

    private static boolean sameShape(Column old, Column wanted) {
        return old.type() instanceof ArrayType == wanted.type() instanceof ArrayType
                && old.fields().size() == wanted.fields().size()
                && Streams.zip(
                                old.fields().stream(),
                                wanted.fields().stream(),
                                (from, to) -> from.name().equals(to.name()) && sameShape(from, to))
                        .allMatch(Boolean::booleanValue);
    }
}
