package dev.coppice.sql.analysis.relation;

import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the columns that expressions read, inside their subqueries too. */
final class ColumnReferences {
    private final Set<PlanColumn> columns = new HashSet<>();

    private ColumnReferences() {}

    static Set<PlanColumn> of(List<Expr> expressions) {
        ColumnReferences use = new ColumnReferences();
        expressions.forEach(use::visit);
        return use.columns;
    }

    private void visit(Expr expr) {
        if (expr instanceof PlanColumn column) {
            columns.add(column);
        } else if (expr instanceof Expr.Subquery subquery) {
            visit(subquery.plan());
        }
        expr.children().forEach(this::visit);
    }

    private void visit(Rel plan) {
        plan.expressions().forEach(this::visit);
        plan.inputs().forEach(this::visit);
    }
}
