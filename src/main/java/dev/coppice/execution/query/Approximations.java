package dev.coppice.execution.query;

import dev.coppice.pruning.Reading;
import dev.coppice.sql.function.library.ApproximateFunctions;
import dev.coppice.sql.optimizer.Regrouping;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.AggregateCall;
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
 * Chooses quicker forms of the approximate aggregates, and of percentiles, for the embedded engine.
 *
 * @param runner runs a plan that reads the same scans
 */
record Approximations(Function<Scan, Reading> readings, Function<Rel, RowStream> runner) {
    /** With fewer, an exact count takes no time worth saving. */
    private static final long FEWEST_ROWS = 200_000;

    private static final int FEWEST_REPEATS = 10;

    /** A window can spill its rows to disk, but a list of a group's values cannot. */
    private static final long MOST_LISTED = 10_000_000;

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
        if (chosen instanceof Rel.Window window && Regrouping.canGroup(window)) {
            long rows = mostRows(window.input());
            return rows >= FEWEST_ROWS && rows <= MOST_LISTED ? Regrouping.grouped(window) : window;
        }
        return chosen instanceof Rel.Aggregate aggregate
                        && aggregate.groupingSets().isEmpty()
                ? regroup(withBitmaps(aggregate))
                : chosen;
    }

    /** A GROUP BY is far quicker than DuckDB's histogram, and than a sort if values repeat much. */
    private Rel regroup(Rel.Aggregate step) {
        if (step.calls().size() == 1
                && ApproximateFunctions.needsOnlySums(step.calls().get(0))) {
            return Regrouping.weighedFirst(step);
        }
        List<AggregateCall> counted = step.calls().stream()
                .filter(ApproximateFunctions::needsOnlyCounts)
                .toList();
        List<Expr> values =
                counted.stream().map(call -> call.arguments().get(0)).distinct().toList();
        if (values.size() != 1) {
            return step;
        }
        boolean isAlone = counted.size() == step.calls().size();
        boolean pays = counted.stream().anyMatch(ApproximateFunctions::findsQuantiles)
                ? (isAlone || Regrouping.canMatch(keysOf(step))) && repeatsMuch(values.get(0), step)
                : isAlone;
        return pays ? Regrouping.countedFirst(step, counted) : step;
    }

    private boolean repeatsMuch(Expr value, Rel.Aggregate step) {
        long rows = mostRows(step.input());
        List<Expr> keys = Stream.concat(keysOf(step).stream(), Stream.of(value)).toList();
        return rows >= FEWEST_ROWS && hasAtMost(rows / FEWEST_REPEATS, keys, step.input());
    }

    private static List<Expr> keysOf(Rel.Aggregate step) {
        return step.keys().stream().map(Assignment::value).toList();
    }

    private Rel.Aggregate withBitmaps(Rel.Aggregate step) {
        long bitmaps = step.calls().stream()
                .filter(ApproximateFunctions::countsDistinct)
                .count();
        long rows = bitmaps == 0 ? 0 : mostRows(step.input());
        long bits = ApproximateFunctions.bitsFor(rows);
        return rows >= FEWEST_ROWS
                        && bits * bitmaps <= MOST_BITS
                        && hasAtMost(MOST_BITS / (bits * bitmaps), keysOf(step), step.input())
                ? (Rel.Aggregate) step.mapCalls(call ->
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
    private boolean hasAtMost(long groups, List<Expr> keys, Rel rows) {
        if (keys.isEmpty()) {
            return true;
        }
        Rel probe = new Rel.Aggregate(rows, List.of(), List.of(), List.of(ApproximateFunctions.roughCount(keys)));
        return Stream.concat(keys.stream(), rows.nodes().stream().flatMap(node -> node.expressions().stream()))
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
