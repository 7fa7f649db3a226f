package dev.coppice.execution.query;

import dev.coppice.pruning.Reading;
import dev.coppice.sql.function.library.ApproximateFunctions;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SharedPlans;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.RowStream;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Chooses quicker forms of the approximate aggregates for the embedded engine.
 *
 * @param runner runs a plan that reads the same scans
 */
record Approximations(Function<Scan, Reading> readings, Function<Rel, RowStream> runner) {
    /** With fewer, an exact count takes no time worth saving. */
    private static final long FEWEST_ROWS = 200_000;

    /** Larger bitmaps than these, in all the groups, are no quicker than an exact count. */
    private static final long MOST_BITS = 1 << 27;

    Rel choose(Rel plan) {
        return choose(plan, new SharedPlans());
    }

    private Rel choose(Rel step, SharedPlans shared) {
        UnaryOperator<Rel> below = input -> choose(input, shared);
        Rel chosen = step instanceof Rel.Shared reader
                ? shared.change(reader, below)
                : step.map(below, UnaryOperator.identity());
        if (!(chosen instanceof Rel.Aggregate aggregate)
                || !aggregate.groupingSets().isEmpty()) {
            return chosen;
        }
        return aggregate.calls().stream().anyMatch(ApproximateFunctions::countsDistinct)
                ? withBitmaps(aggregate)
                : ApproximateFunctions.countedFirst(aggregate);
    }

    private Rel withBitmaps(Rel.Aggregate step) {
        long rows = mostRows(step.input());
        long bits = ApproximateFunctions.bitsFor(rows);
        long bitsOfGroup = bits
                * step.calls().stream()
                        .filter(ApproximateFunctions::countsDistinct)
                        .count();
        return rows >= FEWEST_ROWS && bitsOfGroup <= MOST_BITS && hasAtMost(MOST_BITS / bitsOfGroup, step)
                ? step.mapCalls(call ->
                        ApproximateFunctions.countsDistinct(call) ? ApproximateFunctions.inBitmap(call, bits) : call)
                : step;
    }

    /** Zero unless they all come from one table's files. */
    private long mostRows(Rel step) {
        if (step instanceof Scan scan && scan.table().definition().hasFiles()) {
            return readings.apply(scan).blocks().stream()
                    .mapToLong(blocks -> blocks.file().rows())
                    .sum();
        }
        return step instanceof Rel.Project || step instanceof Rel.Filter
                ? mostRows(step.inputs().get(0))
                : 0;
    }

    /** Counts the groups beforehand, if that is cheap. */
    private boolean hasAtMost(long groups, Rel.Aggregate step) {
        if (step.keys().isEmpty()) {
            return true;
        }
        List<Expr> keys = step.keys().stream().map(Assignment::value).toList();
        Rel probe =
                new Rel.Aggregate(step.input(), List.of(), List.of(), List.of(ApproximateFunctions.roughCount(keys)));
        return Stream.concat(keys.stream(), step.input().nodes().stream().flatMap(node -> node.expressions().stream()))
                        .allMatch(Approximations::isCheap)
                && runner.apply(probe).toList().get(0).get(0) instanceof Long counted
                && counted <= groups;
    }

    private static boolean isCheap(Expr expr) {
        return Traits.isHarmless(expr) && !expr.contains(Approximations::searchesText);
    }

    private static boolean searchesText(Expr node) {
        return node instanceof Expr.Call call
                && Operator.of(call)
                        .filter(operator -> operator != Operator.LIKE)
                        .isEmpty()
                && call.arguments().stream()
                        .anyMatch(each -> !(each instanceof Expr.Literal)
                                && (each.type() == ScalarType.STRING || each.type() == ScalarType.JSON));
    }
}
