package dev.coppice.sql.statement;

import com.google.common.collect.Streams;
import dev.coppice.common.Names;
import dev.coppice.metadata.Column;
import dev.coppice.sql.analysis.expression.TypeResolver;
import dev.coppice.sql.grammar.GoogleSqlParser.TypeContext;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.TypeLimits;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and writes a column's type as DDL spells it, with its parameters. */
public final class ColumnTypes {
    private ColumnTypes() {}

    /** A nameless column with a variable's type and its parameters. */
    public static Column declared(TypeContext node) {
        Type type = TypeResolver.of(node);
        if (node.arrayType() != null) {
            return declared(node.arrayType().type()).repeated();
        }
        Column column = Column.of(0, "", type).withLimits(TypeResolver.limits(type, node.typeParameter()));
        return node.structType() == null
                ? column
                : column.withFields(Streams.zip(
                                column.fields().stream(),
                                node.structType().structField().stream(),
                                (field, written) -> declared(written.type()).withName(field.name()))
                        .toList());
    }

    public static Type parse(String sql) {
        return TypeResolver.of(SqlParser.type(sql));
    }

    public static String sql(Column column) {
        return sql(column, field -> "");
    }

    /** @param attributes what follows the type of each field inside it */
    public static String sql(Column column, Function<Column, String> attributes) {
        Type element = column.type() instanceof ArrayType array ? array.element() : column.type();
        String text = element instanceof ScalarType
                ? element.sql() + parameters(column.limits())
                : column.fields().stream()
                        .map(field -> Names.quoteIfNeeded(field.name()) + " " + sql(field, attributes)
                                + attributes.apply(field))
                        .collect(Collectors.joining(", ", "STRUCT<", ">"));
        return column.type() instanceof ArrayType ? "ARRAY<" + text + ">" : text;
    }

    /** BigQuery's words for a change of type that could lose a value. */
    public static String notAssignable(Column old, Column wanted) {
        return "ALTER TABLE ALTER COLUMN SET DATA TYPE requires that the existing column type (" + sql(old)
                + ") is assignable to the new type (" + sql(wanted) + ")";
    }

    private static String parameters(@Nullable TypeLimits limits) {
        return limits == null ? "" : "(" + limits.size() + (limits.scale() == 0 ? "" : ", " + limits.scale()) + ")";
    }
}
