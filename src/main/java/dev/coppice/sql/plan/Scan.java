package dev.coppice.sql.plan;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Reads the rows of a table, never of a view, that pass all the filters. The analyzer leaves the filters empty, and the
 * optimizer moves conditions into them.
 */
public record Scan(Table table, List<Binding> bindings, List<Expr> filters) implements Rel {

    /** A plan's column, and the table's column or pseudo column that it reads. */
    public record Binding(PlanColumn column, Column source) {

        public static Binding of(Column source) {
            return new Binding(PlanColumn.fresh(source.name(), source.type()), source);
        }
    }

    /** Every row of these columns. */
    public static Scan of(Table table, List<Column> sources) {
        return new Scan(table, sources.stream().map(Binding::of).toList(), List.of());
    }

    public Optional<Column> sourceOf(PlanColumn column) {
        return bindings.stream()
                .filter(binding -> binding.column.id() == column.id())
                .map(Binding::source)
                .findFirst();
    }

    @Override
    public List<PlanColumn> columns() {
        return bindings.stream().map(Binding::column).toList();
    }

    @Override
    public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
        return new Scan(table, bindings, filters.stream().map(expressions).toList());
    }
}
