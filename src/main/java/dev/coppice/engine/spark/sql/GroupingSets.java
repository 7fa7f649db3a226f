package dev.coppice.engine.spark.sql;

import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * ROLLUP, CUBE and GROUPING SETS as a plain aggregation. Each row is repeated for each set, and grouped by that set's
 * number and keys. Spark's own form allows no GROUPING without sets, and leaves no column to find a HAVING MAX by.
 */
final class GroupingSets {
    private static final ArrayType NUMBERS = new ArrayType(ScalarType.INT64);

    private final Rel.Aggregate step;
    private final List<List<Integer>> sets;

    GroupingSets(Rel.Aggregate step) {
        this.step = step;
        this.sets = step.groupingSets().isEmpty()
                ? List.of(IntStream.range(0, step.keys().size()).boxed().toList())
                : step.groupingSets();
    }

    static boolean areIn(Rel.Aggregate step) {
        return !step.groupingSets().isEmpty() || step.calls().stream().anyMatch(GroupingSets::isGrouping);
    }

    private static boolean isGrouping(AggregateCall call) {
        return call.function().equals("GROUPING");
    }

    Rel expanded() {
        List<Assignment> values =
                step.keys().stream().map(key -> Assignment.of("", key.value())).toList();
        Rel rows = new Rel.Project(
                step.input(),
                Stream.concat(step.input().columns().stream().map(Assignment::keep), values.stream())
                        .toList());
        PlanColumn set = PlanColumn.fresh("", ScalarType.INT64);
        Rel repeated = new Rel.Unnest(rows, numbers(any -> true), set, null, Expr.Literal.TRUE, false);
        List<Assignment> keys = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            PlanColumn key = step.keys().get(i).column();
            keys.add(new Assignment(
                    key, Expr.Case.of(has(set, i), values.get(i).column(), Expr.Literal.nullOf(key.type()))));
        }
        Assignment number = Assignment.of("", set);
        keys.add(number);
        Rel groups = new Rel.Aggregate(
                repeated,
                keys,
                List.of(),
                step.calls().stream().filter(call -> !isGrouping(call)).toList());
        return new Rel.Project(groups, results(number.column()));
    }

    private List<Assignment> results(Expr set) {
        List<Expr> keys = step.keys().stream().<Expr>map(Assignment::column).toList();
        Stream<Assignment> calls = step.calls().stream()
                .map(call -> isGrouping(call)
                        ? new Assignment(
                                call.column(),
                                Expr.Case.of(
                                        has(set, keys.indexOf(call.arguments().get(0))),
                                        Expr.Literal.of(0),
                                        Expr.Literal.of(1)))
                        : Assignment.keep(call.column()));
        return Stream.concat(step.keys().stream().map(key -> Assignment.keep(key.column())), calls)
                .toList();
    }

    /** Whether the set with this number has the key at this place. */
    private Expr has(Expr set, int key) {
        return Operator.IN_ARRAY.test(set, numbers(keys -> keys.contains(key)));
    }

    /** The array of the numbers of the sets that pass the test. */
    private Expr numbers(Predicate<List<Integer>> test) {
        return new Expr.Literal(
                NUMBERS,
                LongStream.range(0, sets.size())
                        .filter(i -> test.test(sets.get((int) i)))
                        .boxed()
                        .toList());
    }
}
