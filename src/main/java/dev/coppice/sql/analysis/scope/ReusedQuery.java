package dev.coppice.sql.analysis.scope;

import com.google.common.collect.Lists;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.PlanBudget;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.PlanCopy;
import dev.coppice.sql.plan.Rel;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A CTE or a view, analyzed once. Each reference copies its cheap outer steps, and shares the rest with the others. */
public final class ReusedQuery {
    private final AnalyzedQuery original;
    private final PlanBudget budget;
    private boolean isTaken;

    private ReusedQuery(AnalyzedQuery original, PlanBudget budget) {
        this.original = original;
        this.budget = budget;
    }

    /** Empty if its rows depend on where it stands, or on chance, so that each reference needs its own analysis. */
    public static Optional<ReusedQuery> of(AnalyzedQuery query, AnalysisState analysis) {
        analysis.checkDepth(query.plan());
        if (!standsAlone(query.plan())) {
            return Optional.empty();
        }
        analysis.noteReuse();
        return Optional.of(new ReusedQuery(query.withPlan(shared(query.plan(), true)), analysis.budget()));
    }

    public AnalyzedQuery reference() {
        if (!isTaken) {
            isTaken = true;
            return original;
        }
        Rel plan = new PlanCopy(budget).of(original.plan());
        List<PlanColumn> columns = plan.columns();
        return new AnalyzedQuery(
                plan,
                IntStream.range(0, columns.size())
                        .mapToObj(i -> AnalyzedQuery.stored(original.columns().get(i), columns.get(i)))
                        .toList(),
                original.isValueTable());
    }

    private static boolean standsAlone(Rel plan) {
        List<Rel> steps = plan.ownNodes();
        Set<PlanColumn> defined = new HashSet<>();
        Set<Long> recursions = new HashSet<>();
        for (Rel step : Lists.reverse(steps)) {
            defined.addAll(step.columns());
            if (step instanceof Rel.Recursive recursive) {
                recursions.add(recursive.id());
            } else if (step instanceof Rel.Sample
                    || (step instanceof Rel.Previous previous && !recursions.contains(previous.recursiveId()))) {
                return false;
            }
        }
        return steps.stream()
                .flatMap(step -> step.expressions().stream())
                .noneMatch(expr -> expr.contains(node -> Functions.isVolatile(node)
                        || (node instanceof PlanColumn column && !defined.contains(column))));
    }

    /** Shares the first step that is more than a simple one, and the aggregations below it, in case that one is copied. */
    private static Rel shared(Rel step, boolean isFirst) {
        if (step.inputs().isEmpty() || step instanceof Rel.Recursive) {
            return step instanceof Rel.Recursive ? Rel.Shared.of(step) : step;
        }
        boolean isSimple = isSimple(step);
        Rel whole = step.map(input -> shared(input, isFirst && isSimple), UnaryOperator.identity());
        return (isFirst && !isSimple) || step instanceof Rel.Aggregate || step instanceof Rel.Window
                ? Rel.Shared.of(whole)
                : whole;
    }

    /** Each reader's own conditions and choice of columns apply to these, and a sort's order reaches it. */
    private static boolean isSimple(Rel step) {
        return (step instanceof Rel.Project
                        || step instanceof Rel.Filter
                        || step instanceof Rel.Sort
                        || step instanceof Rel.Limit)
                && step.expressions().stream().noneMatch(Traits::hasSubquery);
    }
}
