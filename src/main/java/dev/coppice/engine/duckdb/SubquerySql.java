package dev.coppice.engine.duckdb;

import dev.coppice.model.ScalarType;
import dev.coppice.model.StructType;
import dev.coppice.sql.function.library.Comparisons;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Writes the queries inside expressions. */
final class SubquerySql {
    private final Scope scope;
    private final ExprSql expressions;
    private final Function<Rel, Select> plans;

    SubquerySql(Scope scope, ExprSql expressions, Function<Rel, Select> plans) {
        this.scope = scope;
        this.expressions = expressions;
        this.plans = plans;
    }

    /** Whether some part of an expression anywhere in the plan passes the test. */
    static boolean mentions(Rel plan, Predicate<Expr> test) {
        return plan.nodes().stream()
                .flatMap(step -> step.expressions().stream())
                .anyMatch(expr -> expr.contains(test));
    }

    static boolean isCorrelated(Rel plan) {
        Set<Expr> defined =
                plan.nodes().stream().flatMap(step -> step.columns().stream()).collect(Collectors.toSet());
        return mentions(plan, expr -> expr instanceof PlanColumn && !defined.contains(expr));
    }

    /** An IN subquery as a search of the array of its rows. */
    static Expr inArray(Expr.Subquery in) {
        return Operator.IN_ARRAY.test(
                Objects.requireNonNull(in.operand()), new Expr.Subquery(Expr.Subquery.Kind.ARRAY, in.plan(), null));
    }

    String sql(Expr.Subquery subquery) {
        if (!ListQuery.needsJoin(subquery)) {
            return new ListQuery(scope, expressions).sql(subquery);
        }
        Rel plan = subquery.plan();
        return switch (subquery.kind()) {
            case SCALAR -> rows(plan);
            case EXISTS -> "(EXISTS " + rows(plan) + ")";
            case ARRAY -> scope.inSubquery(() -> array(plan));
            case IN -> in(subquery);
        };
    }

    private String rows(Rel plan) {
        return scope.inSubquery(() -> "(" + plans.apply(plan).inAnyOrder() + ")");
    }

    private String array(Rel plan) {
        PlanColumn element = plan.columns().get(0);
        Select rows = plans.apply(plan).nest();
        scope.define(element, "coalesce(list(" + scope.sqlOf(element) + Ordering.clause(rows.order()) + "), [])");
        return "(" + rows.compute(List.of(element)).inAnyOrder() + ")";
    }

    /** DuckDB takes NULL fields, and NaNs, for equal. So structs are compared field by field, and NaNs are left out. */
    private String in(Expr.Subquery in) {
        Expr operand = Objects.requireNonNull(in.operand());
        Rel plan = in.plan();
        if (operand.type() instanceof StructType && isCorrelated(plan)) {
            // DuckDB has no correlated IN of several columns.
            return expressions.sql(inArray(in));
        }
        PlanColumn candidate = plan.columns().get(0);
        List<Expr> leaves = Comparisons.leaves(candidate);
        List<Expr> numbers = leaves.stream()
                .filter(leaf -> leaf.type() == ScalarType.FLOAT64)
                .<Expr>map(leaf -> Operator.NOT.test(Operator.IS_TRUE.test(Functions.call("IS_NAN", leaf))))
                .toList();
        Rel candidates = new Rel.Filter(plan, Conditions.all(numbers));
        if (!(candidate.type() instanceof StructType) || leaves.isEmpty()) {
            return "(" + expressions.sql(operand) + " IN " + rows(candidates) + ")";
        }
        Rel fields = new Rel.Project(
                candidates, leaves.stream().map(leaf -> Assignment.of("", leaf)).toList());
        return "((" + expressions.list(Comparisons.leaves(operand)) + ") IN " + rows(fields) + ")";
    }
}
