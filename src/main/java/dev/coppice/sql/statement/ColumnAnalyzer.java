package dev.coppice.sql.statement;

import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.sql.analysis.expression.TypeResolver;
import dev.coppice.sql.grammar.GoogleSqlParser.ColumnAttributeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ColumnDefinitionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ColumnSchemaContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ColumnTypeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TableElementContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TableElementsContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the definitions of one table's columns. */
record ColumnAnalyzer(StatementAnalysis analysis, TableId table) {
    /** Empty where there is no list. */
    Schema schema(@Nullable TableElementsContext node) {
        if (node == null) {
            return Schema.EMPTY;
        }
        return siblings(node.tableElement().stream()
                .map(TableElementContext::columnDefinition)
                .filter(Objects::nonNull)
                .toList());
    }

    Column column(ColumnDefinitionContext node) {
        return column(Syntax.name(node.identifier()), node.columnSchema());
    }

    Column column(String name, ColumnSchemaContext node) {
        Column column = typed(name, node.columnType());
        for (ColumnAttributeContext attribute : node.columnAttribute()) {
            if (attribute.NULL() != null) {
                if (column.type() instanceof ArrayType) {
                    throw Syntax.error(
                            attribute,
                            "NOT NULL cannot be applied to ARRAY field '" + name
                                    + "' because NULL arrays are always stored as an empty array");
                }
                column = column.withRequired(true);
            } else if (attribute.DEFAULT() != null) {
                column = withDefault(column, attribute.expression());
            } else if (attribute.optionList() != null) {
                column = new Options(analysis, attribute.optionList())
                        .forColumn()
                        .apply(column);
            }
        }
        return column;
    }

    Column withDefault(Column column, ExpressionContext value) {
        DefaultValues.of(value, column.type(), analysis.inside(table));
        return column.withDefaultValue(Syntax.text(value));
    }

    private Schema siblings(List<ColumnDefinitionContext> nodes) {
        Set<String> seen = new HashSet<>();
        for (ColumnDefinitionContext node : nodes) {
            String name = Syntax.name(node.identifier());
            if (!seen.add(Names.fold(name))) {
                throw Syntax.error(node, "Duplicate column name " + name + " in CREATE TABLE");
            }
        }
        return Schema.of(nodes.stream().map(this::column).toList());
    }

    private Column typed(String name, ColumnTypeContext node) {
        if (node.rangeType() != null) {
            throw Syntax.notSupported(node, "The RANGE type");
        }
        if (node.typeName() != null) {
            ScalarType type = TypeResolver.scalar(node.typeName());
            return Column.of(0, name, type).withLimits(TypeResolver.limits(type, node.typeParameter()));
        }
        if (node.STRUCT() != null) {
            return Column.of(0, name, StructType.of())
                    .withFields(siblings(node.columnDefinition()).columns());
        }
        Column element = column(name, node.columnSchema());
        if (element.type() instanceof ArrayType) {
            throw Syntax.error(node, "Arrays of arrays are not supported");
        }
        return element.repeated();
    }
}
