package dev.coppice.sql.statement;

import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.Values;
import dev.coppice.vector.RowStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the plan of a VALUES clause. */
final class ValueRows {
    /** From about this many values, an engine reads them faster from a file than it plans them as text. */
    private static final int MANY_VALUES = 500;

    private ValueRows() {}

    static Rel plan(List<Column> columns, List<List<Expr>> rows) {
        if (rows.size() * columns.size() < MANY_VALUES
                || !rows.stream().flatMap(List::stream).allMatch(ValueRows::isSpelledOut)) {
            return new Rel.Values(
                    columns.stream()
                            .map(column -> PlanColumn.fresh(column.name(), column.type()))
                            .toList(),
                    rows);
        }
        Schema schema = Schema.of(columns.stream()
                .map(column -> Column.of(0, column.name(), column.type()))
                .toList());
        Definition values = Definition.Computed.of(
                schema,
                () -> RowStream.of(
                        schema.types(), rows.stream().map(ValueRows::valuesOf).toList()));
        return Scan.of(Table.of(new TableId("", "", "VALUES"), values, schema), schema.columns());
    }

    private static boolean isSpelledOut(Expr value) {
        return !value.contains(part ->
                !(part instanceof Literal || part instanceof Expr.MakeArray || part instanceof Expr.MakeStruct));
    }

    private static List<@Nullable Object> valuesOf(List<Expr> parts) {
        return Values.list(parts.stream()
                .map(part -> part instanceof Literal literal ? literal.value() : valuesOf(part.children()))
                .toArray());
    }
}
