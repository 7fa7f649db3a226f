package dev.coppice.engine.spark.sql;

import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.Scope;
import dev.coppice.engine.render.Select;
import dev.coppice.model.Column;
import dev.coppice.model.FileGroup;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Type;
import dev.coppice.sql.function.library.Casts;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Scan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a scan's files. Their columns are renamed by place, so no name that a user chose is ever written. */
final class SparkScans {
    private final Scope scope;
    private final ExprSql expressions;
    private final Needs needs;

    SparkScans(Scope scope, ExprSql expressions, Needs needs) {
        this.scope = scope;
        this.expressions = expressions;
        this.needs = needs;
    }

    Select read(Scan scan, FileGroup group) {

        Map<Column, PlanColumn> stored = new LinkedHashMap<>();
        for (Scan.Binding binding : scan.bindings()) {
            if (binding.source().id() < 0) {
                throw new Refusal("the column " + binding.source().name());
            }
            columnIn(group, binding)
                    .ifPresent(column -> stored.put(column, PlanColumn.fresh("", SparkTypes.storedAs(column.type()))));
        }
        String name = needs.nameOf(new Needs.Source(group.files(), List.copyOf(stored.keySet())));
        Select rows = Select.table(scope, name, List.copyOf(stored.values()));
        stored.values().forEach(column -> scope.define(column, held(scope.sqlOf(column), column.type())));
        for (Scan.Binding binding : scan.bindings()) {
            Type type = binding.column().type();
            Expr value = columnIn(group, binding)
                    .map(stored::get)
                    .map(column -> Expr.Cast.to(type, column))
                    .orElseGet(() -> new Expr.Literal(type, Casts.valueIfMissing(type)));
            scope.define(binding.column(), expressions.sql(value));
        }
        return rows.compute(scan.columns());
    }

    private static Optional<Column> columnIn(FileGroup group, Scan.Binding binding) {
        int place = group.placeOf(binding.source());
        return place < 0 ? Optional.empty() : Optional.of(group.columns().get(place));
    }

    /**
     * The cast renames fields. A float is kept from being a bare column, or Parquet's reader would skip rows for Spark by
     * bounds that leave NaN out, and by dictionaries that tell the two zeros apart.
     */
    private static String held(String column, Type type) {
        return type == ScalarType.FLOAT64 ? "(" + column + " * 1D)" : SparkSyntax.INSTANCE.cast(column, type);
    }
}
