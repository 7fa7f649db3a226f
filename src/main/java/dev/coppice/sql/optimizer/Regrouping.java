package dev.coppice.sql.optimizer;

import com.google.common.collect.Streams;
import dev.coppice.sql.function.library.AnalyticFunctions;
import dev.coppice.sql.function.library.ApproximateFunctions;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.WindowCall;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Other ways to work out percentiles and top values, in which a GROUP BY spares DuckDB a sort or a list of all rows. */
public final class Regrouping {

    private Regrouping() {}

    /** Counts each value first. All the calls are of that value, and {@link ApproximateFunctions#needsOnlyCounts}. */
    public static Rel countedFirst(Rel.Aggregate step) {
        AggregateCall count = AggregateCall.of(PlanColumn.fresh("", ScalarType.INT64), "COUNT");
        return byValueFirst(
                step, List.of(count), (call, value) -> ApproximateFunctions.overCounts(call, value, count.column()));
    }

    /** Adds up each value's weights first, for a lone APPROX_TOP_SUM. A negative one is passed on, to be refused. */
    public static Rel weighedFirst(Rel.Aggregate step) {
        Expr weight = step.calls().get(0).arguments().get(1);
        Type type = weight.type();
        AggregateCall sum = AggregateCall.of(PlanColumn.fresh("", type), "SUM", weight);
        AggregateCall least = AggregateCall.of(PlanColumn.fresh("", type), "MIN", weight);
        Expr isNegative = Operator.LESS.test(least.column(), Expr.Cast.to(type, Expr.Literal.of(0)));
        Expr total = Expr.Case.of(isNegative, least.column(), sum.column());
        return byValueFirst(
                step,
                List.of(sum, least),
                (call, value) -> call.as(
                        call.function(), List.of(value, total, call.arguments().get(2))));
    }

    /** @param outer changes a call, given the column that has its first argument */
    private static Rel byValueFirst(
            Rel.Aggregate step, List<AggregateCall> inner, BiFunction<AggregateCall, Expr, AggregateCall> outer) {
        Assignment value = Assignment.of("", step.calls().get(0).arguments().get(0));
        List<Assignment> innerKeys = new ArrayList<>(List.of(value));
        List<Assignment> outerKeys = new ArrayList<>();
        for (Assignment key : step.keys()) {
            Assignment copy = Assignment.of("", key.value());
            innerKeys.add(copy);
            outerKeys.add(new Assignment(key.column(), copy.column()));
        }
        Rel values = new Rel.Aggregate(step.input(), innerKeys, List.of(), inner);
        return new Rel.Aggregate(values, outerKeys, List.of(), step.calls())
                .mapCalls(call -> outer.apply(call, value.column()));
    }

    /** Has just these of its calls {@link #countedFirst}. The others read the rows again, which must come out the same. */
    public static Rel countedFirst(Rel.Aggregate step, List<AggregateCall> counted) {
        List<AggregateCall> others =
                step.calls().stream().filter(call -> !counted.contains(call)).toList();
        if (others.isEmpty()) {
            return countedFirst(step);
        }
        List<Assignment> keys =
                fresh(step.keys().stream().map(Assignment::value).toList());
        Rel both = new Rel.Join(
                Rel.Join.Kind.INNER,
                new Rel.Aggregate(step.input(), step.keys(), List.of(), others),
                countedFirst(new Rel.Aggregate(step.input(), keys, List.of(), counted)),
                match(step.keys().stream().map(Assignment::column).toList(), keys));
        return new Rel.Project(
                both, step.columns().stream().map(Assignment::keep).toList());
    }

    /** Whether it has only percentiles, over the same partitions. */
    public static boolean canGroup(Rel.Window step) {
        List<Expr> keys = step.calls().get(0).partitionBy();
        return canMatch(keys)
                && step.expressions().stream().noneMatch(expr -> Traits.hasSubquery(expr) || Traits.isVolatile(expr))
                && step.calls().stream()
                        .allMatch(each -> AnalyticFunctions.isPercentile(each.call())
                                && each.partitionBy().equals(keys));
    }

    /** Works out the percentiles once for each partition, and joins them to its rows. It must read no outer column. */
    public static Rel grouped(Rel.Window step) {
        Rel.Shared input = Rel.Shared.of(step.input());
        Rel.Shared rows = new Rel.Shared(input.id(), input.plan(), fresh(input.columns()));
        Rel.Shared again = new Rel.Shared(input.id(), input.plan(), fresh(input.columns()));
        List<Expr> partitions = step.calls().get(0).partitionBy();
        List<Assignment> keys = fresh(partitions.stream().map(from(again)).toList());
        List<AggregateCall> calls = step.calls().stream()
                .map(WindowCall::call)
                .map(call -> AnalyticFunctions.ofGroup(call.mapExpressions(from(again))))
                .toList();
        UnaryOperator<Expr> original = from(rows);
        Rel both = new Rel.Join(
                Rel.Join.Kind.INNER,
                rows,
                new Rel.Aggregate(again, keys, List.of(), calls),
                match(partitions.stream().map(original).toList(), keys));
        return new Rel.Project(
                both,
                step.columns().stream()
                        .map(column -> new Assignment(column, original.apply(column)))
                        .toList());
    }

    /** Has an expression read a shared plan's columns through this reader. */
    private static UnaryOperator<Expr> from(Rel.Shared reader) {
        Map<Expr, Expr> columns =
                reader.assignments().stream().collect(Collectors.toMap(Assignment::value, Assignment::column));
        return expr -> expr.rewrite(node -> columns.getOrDefault(node, node));
    }

    private static List<Assignment> fresh(List<? extends Expr> values) {
        return values.stream().map(value -> Assignment.of("", value)).toList();
    }

    /** Whether groups with these keys can be joined. */
    public static boolean canMatch(List<Expr> keys) {
        return keys.stream().allMatch(key -> key.type() instanceof ScalarType);
    }

    private static Expr match(List<? extends Expr> values, List<Assignment> keys) {
        return Conditions.all(Streams.zip(values.stream(), keys.stream(), (value, key) ->
                        (Expr) Operator.NOT.test(Operator.IS_DISTINCT_FROM.test(value, key.column())))
                .toList());
    }
}
