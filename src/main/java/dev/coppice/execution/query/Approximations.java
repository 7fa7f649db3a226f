package dev.coppice.execution.query;

import dev.coppice.pruning.Reading;
import dev.coppice.sql.function.library.ApproximateFunctions;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SharedPlans;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.RowStream;
import java.util.ArrayList;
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

    private static final int FEWEST_REPEATS = 10;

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
                : isBetterCounted(aggregate) ? countedFirst(aggregate) : aggregate;
    }

    /** A GROUP BY is far quicker than DuckDB's histogram, and than a sort if values repeat much. */
    private boolean isBetterCounted(Rel.Aggregate step) {
        if (!step.calls().stream().allMatch(ApproximateFunctions::needsOnlyCounts)) {
            return false;
        }
        List<Expr> values = step.calls().stream()
                .map(call -> call.arguments().get(0))
                .distinct()
                .toList();
        if (values.size() != 1 || step.calls().stream().noneMatch(ApproximateFunctions::findsQuantiles)) {
            return values.size() == 1;
        }
        long rows = mostRows(step.input());
        return rows >= FEWEST_ROWS
                && hasAtMost(
                        rows / FEWEST_REPEATS,
                        Stream.concat(keysOf(step).stream(), values.stream()).toList(),
                        step.input());
    }

    private static Rel countedFirst(Rel.Aggregate step) {
        Assignment value = Assignment.of("", step.calls().get(0).arguments().get(0));
        AggregateCall count = AggregateCall.of(PlanColumn.fresh("", ScalarType.INT64), "COUNT");
        List<Assignment> innerKeys = new ArrayList<>(List.of(value));
        List<Assignment> outerKeys = new ArrayList<>();
        for (Assignment key : step.keys()) {
            Assignment inner = Assignment.of("", key.value());
            innerKeys.add(inner);
            outerKeys.add(new Assignment(key.column(), inner.column()));
        }
        Rel counts = new Rel.Aggregate(step.input(), innerKeys, List.of(), List.of(count));
        return new Rel.Aggregate(counts, outerKeys, List.of(), step.calls())
                .mapCalls(call -> ApproximateFunctions.overCounts(call, value.column(), count.column()));
    }

    private static List<Expr> keysOf(Rel.Aggregate step) {
        return step.keys().stream().map(Assignment::value).toList();
    }

    private Rel withBitmaps(Rel.Aggregate step) {
        long rows = mostRows(step.input());
        long bits = ApproximateFunctions.bitsFor(rows);
        long bitsOfGroup = bits
                * step.calls().stream()
                        .filter(ApproximateFunctions::countsDistinct)
                        .count();
        return rows >= FEWEST_ROWS
                        && bitsOfGroup <= MOST_BITS
                        && hasAtMost(MOST_BITS / bitsOfGroup, keysOf(step), step.input())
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
