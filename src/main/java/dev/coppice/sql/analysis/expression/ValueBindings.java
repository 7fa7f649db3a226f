package dev.coppice.sql.analysis.expression;

import com.google.common.collect.Lists;
import dev.coppice.common.CoppiceException;
import dev.coppice.sql.analysis.scope.AnalysisState;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Binds values that are written once and may be used many times, as a SQL function's arguments are. Most are simply analyzed
 * anew for each use. A volatile one, such as RAND(), becomes a column, so that every use sees the same value.
 */
public final class ValueBindings {
    private final AnalysisState analysis;
    private final List<Value> volatileValues = new ArrayList<>();

    private final class Value implements Supplier<Operand> {
        private final Supplier<Operand> analyze;
        private final Operand first;
        private final PlanColumn column;
        private final boolean isVolatile;
        private int uses;

        Value(Supplier<Operand> analyze) {
            int before = analysis.volatileCalls();
            this.analyze = analyze;
            first = analyze.get();
            column = PlanColumn.fresh("", first.type());
            isVolatile = analysis.volatileCalls() > before;
        }

        @Override
        public Operand get() {
            uses++;
            return isVolatile ? Operand.of(column) : uses == 1 ? first : analyze.get();
        }

        Expr around(Expr body) {
            if (uses == 0) {
                return body;
            }
            if (uses == 1 && body.contains(column::equals)) {
                return body.rewrite(expr -> column.equals(expr) ? first.expr() : expr);
            }
            return binding(
                    new Rel.Project(Rel.Values.ONE_ROW, List.of(new Assignment(column, first.expr()))), body, analysis);
        }
    }

    public ValueBindings(AnalysisState analysis) {
        this.analysis = analysis;
    }

    /** Analyzes a value now, and gives what each use of it calls. */
    Supplier<Operand> bind(Supplier<Operand> analyze) {
        Value value = new Value(analyze);
        if (value.isVolatile) {
            volatileValues.add(value);
        }
        return value;
    }

    public boolean hasVolatile() {
        return !volatileValues.isEmpty();
    }

    /** The expression that uses the values. For now a volatile one is a subquery's column; see {@link #flatten}. */
    Operand around(Operand body) {
        Operand whole = body;
        for (Value value : Lists.reverse(volatileValues)) {
            whole = Operand.of(value.around(whole.expr()));
        }
        return whole;
    }

    /** Makes a volatile expression a column of its own, which an engine cannot take for an equal one. */
    static Expr apart(Expr expr, AnalysisState analysis) {
        return expr.contains(Functions::isVolatile) ? binding(Rel.Values.ONE_ROW, expr, analysis) : expr;
    }

    private static Expr binding(Rel values, Expr body, AnalysisState analysis) {
        Assignment result = Assignment.of("", body);
        analysis.bindingResults().add(result.column());
        return new Expr.Subquery(Expr.Subquery.Kind.SCALAR, new Rel.Project(values, List.of(result)), null);
    }

    /** Computes volatile values under the steps that use them, since an engine may run a subquery once for all rows. */
    public static Rel flatten(Rel plan, AnalysisState analysis) {
        return analysis.bindingResults().isEmpty() ? plan : plan.rewrite(step -> flattenStep(step, analysis));
    }

    private static void refuseUnflattened(Expr expr, AnalysisState analysis) {
        if (expr.contains(node -> isBinding(node, analysis))) {
            throw CoppiceException.notSupported(
                    "Outside a SELECT's own clauses, using a volatile argument more than once");
        }
    }

    private static Rel flattenStep(Rel step, AnalysisState analysis) {
        if (step.inputs().size() != 1) {
            step.expressions().forEach(expr -> refuseUnflattened(expr, analysis));
            return step;
        }
        List<Assignment> values = new ArrayList<>();
        Rel flat = step.map(
                UnaryOperator.identity(),
                expr -> expr.rewrite(node -> {
                    if (!(node instanceof Expr.Subquery subquery && isBinding(node, analysis))) {
                        return node;
                    }
                    collect(subquery.plan(), values);
                    return subquery.plan().columns().get(0);
                }));
        Rel input = step.inputs().get(0);
        for (Assignment value : values) {
            input = Relation.extend(input, List.of(value));
        }
        Rel extended = input;
        return flat.map(unused -> extended, UnaryOperator.identity());
    }

    private static void collect(Rel plan, List<Assignment> values) {
        if (plan instanceof Rel.Project project) {
            collect(project.input(), values);
            project.assignments().stream()
                    .filter(assignment -> !assignment.value().equals(assignment.column()))
                    .forEach(values::add);
        }
    }

    private static boolean isBinding(Expr expr, AnalysisState analysis) {
        return expr instanceof Expr.Subquery subquery
                && subquery.kind() == Expr.Subquery.Kind.SCALAR
                && analysis.bindingResults().contains(subquery.plan().columns().get(0));
    }
}
