package dev.coppice.sql.optimizer;

import dev.coppice.sql.function.library.FloatFormulas;
import dev.coppice.sql.function.library.FloatTotals;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SharedPlans;
import dev.coppice.type.ScalarType;
import java.util.function.UnaryOperator;

/**
 * This pass finds the floats that are known to be far from overflowing, and marks them so, which spares their
 * arithmetic and their totals a check for each row.
 */
public final class ModestFloats {
    private final Magnitudes magnitudes;

    private final SharedPlans shared = new SharedPlans();

    private ModestFloats(Magnitudes.Stored stored) {
        this.magnitudes = new Magnitudes(stored);
    }

    /** The plan with the very same scans. */
    public static Rel mark(Rel plan, Magnitudes.Stored stored) {
        return new ModestFloats(stored).mark(plan);
    }

    private Rel mark(Rel step) {
        if (step instanceof Scan) {
            magnitudes.learn(step);
            return step;
        }
        Rel marked = step instanceof Rel.Shared reader
                ? shared.change(reader, this::mark)
                : step.map(this::mark, UnaryOperator.identity());
        magnitudes.learn(step);
        return marked.map(UnaryOperator.identity(), expr -> expr.rewrite(this::markFormula))
                .mapCalls(this::markTotal);
    }

    private Expr markFormula(Expr node) {
        if (node instanceof Expr.Subquery subquery) {
            return subquery.withPlan(mark(subquery.plan()));
        }
        return FloatFormulas.isStep(node) ? markIfModest(node) : node;
    }

    private AggregateCall markTotal(AggregateCall call) {
        return FloatTotals.isTotal(call) ? call.mapExpressions(this::markIfModest) : call;
    }

    private Expr markIfModest(Expr expr) {
        return expr.type() == ScalarType.FLOAT64 && magnitudes.of(expr) <= FloatFormulas.LARGEST_MODEST
                ? FloatFormulas.modest(expr)
                : expr;
    }
}
