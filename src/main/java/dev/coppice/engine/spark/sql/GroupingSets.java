package dev.coppice.engine.spark.sql;

import dev.coppice.engine.render.Subqueries;
import dev.coppice.model.ArrayType;
import dev.coppice.model.ScalarType;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * ROLLUP, CUBE and GROUPING SETS as plain aggregations. Spark's own give no grand total of no rows. Each row is repeated
 * for each set that has keys, and grouped by that set's number and keys; each grand total is worked out by itself.
 */
final class GroupingSets {
    private final Rel.Aggregate step;
    private final List<AggregateCall> calls;

    private GroupingSets(Rel.Aggregate step) {
        this.step = step;
        this.calls = step.calls().stream().filter(call -> !isGrouping(call)).toList();
    }

    static boolean areIn(Rel.Aggregate step) {
        return !step.groupingSets().isEmpty() || step.calls().stream().anyMatch(GroupingSets::isGrouping);
    }

    private static boolean isGrouping(AggregateCall call) {
        return call.function().equals("GROUPING");
    }

    static Rel expand(Rel.Aggregate step) {
        List<List<Integer>> sets = step.groupingSets().isEmpty()
                ? List.of(IntStream.range(0, step.keys().size()).boxed().toList())
                : step.groupingSets();
        List<List<Integer>> keyed = sets.stream().filter(set -> !set.isEmpty()).toList();
        GroupingSets expansion = new GroupingSets(step);
        List<Rel> parts = new ArrayList<>(Collections.nCopies(sets.size() - keyed.size(), expansion.total()));
        if (!keyed.isEmpty()) {
            parts.add(expansion.groups(keyed));
        }
        if (parts.size() > 1 && Subqueries.isVolatile(step)) {
            throw new Refusal("a grand total beside groups of random rows");
        }
        return new Rel.SetOperation(Rel.SetOperation.Kind.UNION_ALL, parts, step.columns());
    }

    private Rel total() {
        Stream<Expr> keys =
                step.keys().stream().map(key -> Expr.Literal.nullOf(key.column().type()));
        return results(new Rel.Aggregate(step.input(), List.of(), List.of(), calls), keys, key -> Expr.Literal.of(1));
    }

    private Rel groups(List<List<Integer>> sets) {
        List<Assignment> values =
                step.keys().stream().map(key -> Assignment.of("", key.value())).toList();
        Rel rows = new Rel.Project(
                step.input(),
                Stream.concat(step.input().columns().stream().map(Assignment::keep), values.stream())
                        .toList());
        PlanColumn set = PlanColumn.fresh("", ScalarType.INT64);
        Expr numbers = new Expr.Literal(
                new ArrayType(ScalarType.INT64),
                LongStream.range(0, sets.size()).boxed().toList());
        List<Assignment> keys = new ArrayList<>();
        for (Assignment value : values) {
            PlanColumn key = value.column();
            keys.add(
                    Assignment.of("", Expr.Case.of(has(sets, set, keys.size()), key, Expr.Literal.nullOf(key.type()))));
        }
        Assignment number = Assignment.of("", set);
        Rel groups = new Rel.Aggregate(
                new Rel.Unnest(rows, numbers, set, null, Expr.Literal.TRUE, false),
                Stream.concat(keys.stream(), Stream.of(number)).toList(),
                List.of(),
                calls);
        return results(
                groups,
                keys.stream().map(Assignment::column),
                key -> Expr.Case.of(has(sets, number.column(), key), Expr.Literal.of(0), Expr.Literal.of(1)));
    }

    /** Whether the set with this number has the key. */
    private static Expr has(List<List<Integer>> sets, Expr number, int key) {
        List<Long> numbers = LongStream.range(0, sets.size())
                .filter(i -> sets.get((int) i).contains(key))
                .boxed()
                .toList();
        return Operator.IN_ARRAY.test(number, new Expr.Literal(new ArrayType(ScalarType.INT64), numbers));
    }

    /** @param grouping the value of GROUPING for the key at a place */
    private Rel results(Rel groups, Stream<Expr> keys, IntFunction<Expr> grouping) {
        List<Expr> keyColumns =
                step.keys().stream().<Expr>map(Assignment::column).toList();
        Stream<Expr> results = step.calls().stream()
                .map(call -> isGrouping(call)
                        ? grouping.apply(keyColumns.indexOf(call.arguments().get(0)))
                        : call.column());
        return new Rel.Project(
                groups,
                Stream.concat(keys, results)
                        .map(value -> Assignment.of("", value))
                        .toList());
    }
}
