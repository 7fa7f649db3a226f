package dev.coppice.pruning.shortcut;

import dev.coppice.sql.optimizer.Substitution;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A node, seen through the projections over it. They are listed from the top down. */
record Projected(Rel source, List<Substitution> projections) {

    static Projected of(Rel plan) {
        List<Substitution> projections = new ArrayList<>();
        Rel source = plan;
        while (source instanceof Rel.Project project) {
            projections.add(Substitution.of(project.assignments()));
            source = project.input();
        }
        return new Projected(source, projections);
    }

    /** An expression over the top projection's columns, restated over the source's. */
    Optional<Expr> restate(Expr expression) {
        Optional<Expr> restated = Optional.of(expression);
        for (Substitution projection : projections) {
            restated = restated.filter(projection::allows).map(projection::apply);
        }
        return restated;
    }

    /** The stored, scalar column that an expression is, if the source is a scan. */
    Optional<Scan.Binding> binding(Expr expression) {
        return restate(expression).flatMap(this::bindingOf);
    }

    Optional<Scan.Binding> bindingOf(Expr restated) {
        return source instanceof Scan scan
                        && restated instanceof PlanColumn column
                        && column.type() instanceof ScalarType
                ? scan.sourceOf(column)
                        .filter(stored -> stored.id() > 0)
                        .map(stored -> new Scan.Binding(column, stored))
                : Optional.empty();
    }
}
