package dev.coppice.engine.render;

import dev.coppice.sql.function.library.Comparisons;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Inspects the queries inside expressions, such as for correlation, and restates them in other forms for an engine. */
public final class SubqueryForms {
    public static final String TOO_MANY_ROWS = "Scalar subquery produced more than one element";

    private SubqueryForms() {}

    /** Whether some part of an expression anywhere in the plan passes the test. */
    public static boolean mentions(Rel plan, Predicate<Expr> test) {
        return plan.nodes().stream()
                .flatMap(step -> step.expressions().stream())
                .anyMatch(expr -> expr.contains(test));
    }

    public static boolean isCorrelated(Rel plan) {
        return readsBeyond(plan, plan);
    }

    /** Whether a part of a plan reads a column that nothing in that plan defines. */
    public static boolean readsBeyond(Rel part, Rel plan) {
        Set<Expr> defined =
                plan.nodes().stream().flatMap(step -> step.columns().stream()).collect(Collectors.toSet());
        return mentions(part, expr -> expr instanceof PlanColumn && !defined.contains(expr));
    }

    /** Whether running it twice could give other rows. */
    public static boolean isVolatile(Rel plan) {
        return mentions(plan, Functions::isVolatile) || plan.nodes().stream().anyMatch(Rel.Sample.class::isInstance);
    }

    /** An IN subquery as a search of the array of its rows. */
    public static Expr inArray(Expr.Subquery in) {
        return Operator.IN_ARRAY.test(
                Objects.requireNonNull(in.operand()), new Expr.Subquery(Expr.Subquery.Kind.ARRAY, in.plan(), null));
    }

    /** The rows of an IN subquery that could equal anything. The engines take a NaN for equal to itself. */
    static Rel withoutNaNs(Rel plan) {
        List<Expr> numbers = Comparisons.leaves(plan.columns().get(0)).stream()
                .filter(leaf -> leaf.type() == ScalarType.FLOAT64)
                .<Expr>map(leaf -> Operator.NOT.test(Operator.IS_TRUE.test(Functions.call("IS_NAN", leaf))))
                .toList();
        return new Rel.Filter(plan, Conditions.all(numbers));
    }
}
