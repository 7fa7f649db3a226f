package dev.coppice.sql.statement;

import com.google.common.collect.Streams;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierListContext;
import dev.coppice.sql.grammar.GoogleSqlParser.InsertContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ValueRowContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.Type;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Analyzes INSERT, and the parts of it that MERGE and CREATE TABLE AS SELECT share. */
record InsertAnalyzer(StatementAnalysis analysis) {
    Statement insert(InsertContext node) {
        Table table = analysis.target(node.tablePath());
        List<Column> columns = columns(table, node.identifierList(), node);
        Rel given = node.query() != null
                ? rowsOf(node.query(), columns)
                : ValueRows.plan(
                        columns,
                        node.valueRow().stream()
                                .map(row -> values(row, table, columns, Namespace.EMPTY))
                                .toList());
        List<Expr> row = withDefaults(table, columns, given.columns());
        return new Statement.Insert(
                table,
                new Rel.Project(
                        given,
                        row.stream().map(value -> Assignment.of("", value)).toList()));
    }

    /** The columns that are given values. */
    List<Column> columns(Table table, @Nullable IdentifierListContext list, ParserRuleContext statement) {
        if (list == null) {
            if (table.layout().isByIngestionTime()) {
                throw Syntax.error(
                        statement,
                        "Omitting INSERT target column list is unsupported for ingestion-time partitioned table "
                                + table.id());
            }
            return table.schema().columns();
        }
        Schema stored = new Schema(table.layout().storedColumns(table.schema()), 0);
        Set<Column> columns = new LinkedHashSet<>();
        for (IdentifierContext node : list.identifier()) {
            String name = Syntax.name(node);
            if (!columns.add(stored.column(name)
                    .orElseThrow(
                            () -> Syntax.error(node, "Column " + name + " is not present in table " + table.id())))) {
                throw Syntax.error(node, "INSERT has columns with duplicate name: " + name);
            }
        }
        return List.copyOf(columns);
    }

    List<Expr> values(ValueRowContext node, Table table, List<Column> columns, Namespace names) {
        checkCount(node, node.valueOrDefault().size(), columns);
        return Streams.zip(
                        node.valueOrDefault().stream(),
                        columns.stream(),
                        (value, column) -> value.DEFAULT() != null
                                ? analysis.defaultOf(column, table)
                                : analysis.assigned(
                                        value.expression(),
                                        names,
                                        "INSERT VALUES",
                                        column.type(),
                                        found -> refusal("Value", found, column)))
                .toList();
    }

    /** Values that go into the columns by place. */
    List<Expr> coerced(List<? extends Expr> values, List<Column> columns, ParserRuleContext node) {
        checkCount(node, values.size(), columns);
        return IntStream.range(0, columns.size())
                .mapToObj(i -> {
                    Type found = values.get(i).type();
                    Column column = columns.get(i);
                    if (!Coercions.coerces(found, column.type())) {
                        throw Syntax.error(node, refusal("Query column " + (i + 1), found.sql(), column));
                    }
                    return Coercions.coerce(Operand.of(values.get(i)), column.type());
                })
                .toList();
    }

    /** The query's rows, in the columns' types. */
    Rel rowsOf(QueryContext node, List<Column> columns) {
        Rel plan = analysis.queries()
                .query(node, columns.stream().map(Column::type).toList());
        return new Rel.Project(
                plan,
                coerced(plan.columns(), columns, node).stream()
                        .map(value -> Assignment.of("", value))
                        .toList());
    }

    /** A value for each stored column: the given one, or its default. */
    List<Expr> withDefaults(Table table, List<Column> columns, List<? extends Expr> values) {
        Map<Integer, Expr> given = new HashMap<>();
        IntStream.range(0, columns.size()).forEach(i -> given.put(columns.get(i).id(), values.get(i)));
        return table.layout().storedColumns(table.schema()).stream()
                .map(column -> given.computeIfAbsent(column.id(), id -> analysis.defaultOf(column, table)))
                .toList();
    }

    private static void checkCount(ParserRuleContext node, int count, List<Column> columns) {
        if (count != columns.size()) {
            throw Syntax.error(
                    node, "Inserted row has wrong column count; Has " + count + ", expected " + columns.size());
        }
    }

    private static String refusal(String subject, String found, Column column) {
        return subject + " has type " + found + " which cannot be inserted into column " + column.name()
                + ", which has type " + column.type().sql();
    }
}
