package dev.coppice.engine.spark.sql;

import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.FoldSql;
import dev.coppice.engine.render.OrderKey;
import dev.coppice.engine.render.SelectBuilder;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.sql.plan.WindowCall;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Spark's aggregate and window functions. */
final class SparkFolds extends FoldSql {
    /** Spark counts the rows of a window in 32 bits, and adds offsets to those counts. */
    private static final long LARGEST_OFFSET = 1 << 30;

    private static final Map<String, Integer> OFFSET_PLACES = Map.of("NTILE", 0, "LEAD", 1, "LAG", 1, "NTH_VALUE", 1);

    private final ExprSql expressions;
    private final SelectBuilder rows;

    SparkFolds(ExprSql expressions, SelectBuilder rows) {
        super(expressions, rows);
        this.expressions = expressions;
        this.rows = rows;
    }

    @Override
    protected String ofGroup(Fold fold, AggregateCall call, Rel.Aggregate step) {
        checkDistinct(fold);
        if (!isList(fold)) {
            return call(fold) + filter(fold);
        }
        // Distinct values that come in an order, as those written in the query do, keep it.
        boolean keepsOrder = fold.order().isEmpty()
                && (!rows.order().isEmpty() || step.scans().isEmpty());
        return fold.isDistinct() && keepsOrder ? distinctList(fold, "") : list(fold, "");
    }

    @Override
    protected String over(Fold fold, WindowCall window) {
        checkDistinct(fold);
        if (fold.function().equals("ROW_NUMBER")) {
            List<OrderKey> order = fold.ordered() ? orderOf(fold) : orderOf(fold, window);
            return call(fold) + overClause(window, order.isEmpty() ? List.of(OrderKey.ascending("true")) : order);
        }
        WindowCall widened = widened(window);
        List<OrderKey> order = orderOf(fold, widened);
        String over = overClause(widened, order);
        Fold inFrame = inFrame(fold, order);
        if (isList(fold)) {
            return fold.isDistinct() ? distinctList(inFrame, over) : list(inFrame, over);
        }
        return fold.isDistinct() ? overDistinct(fold, over) : call(fold) + over;
    }

    /** Spark would fail where an integer plus a RANGE offset overflows. */
    private static WindowCall widened(WindowCall window) {
        WindowCall.Frame frame = window.frame();
        if (frame == null
                || frame.rows()
                || (frame.start().offset() == null && frame.end().offset() == null)) {
            return window;
        }
        List<SortKey> keys = window.orderBy().stream()
                .map(key -> new SortKey(widened(key.value()), key.descending(), key.nullsFirst()))
                .toList();
        return new WindowCall(window.call(), window.partitionBy(), keys, frame);
    }

    private static Expr widened(Expr value) {
        return value.type() == ScalarType.INT64 ? Expr.Cast.to(ScalarType.NUMERIC, value) : value;
    }

    /** Spark has no DISTINCT in a window. Its sets tell the two zeros apart. */
    private String overDistinct(Fold fold, String over) {
        Expr value = fold.arguments().get(0);
        String values = Traits.equalMeansSame(value.type())
                ? "collect_set(" + expressions.sql(value) + ")" + over
                : expressions.distinct("collect_list(" + expressions.sql(value) + ")" + over, value.type());
        return SparkSyntax.INSTANCE.aggregate(values, fold, List.of());
    }

    private static void checkDistinct(Fold fold) {
        if (fold.isDistinct()) {
            SparkTypes.requireComparable(fold.arguments().get(0).type());
        }
    }

    private static boolean isList(Fold fold) {
        return fold.function().equals("list");
    }

    private String distinctList(Fold fold, String over) {
        return expressions.distinct(
                list(fold.in(Fold.Mode.ALL), over), fold.arguments().get(0).type());
    }

    private String list(Fold fold, String over) {
        List<OrderKey> order = orderOf(fold);
        String entry = SparkLists.entry(expressions.list(fold.arguments()), order);
        String kept = fold.isFiltered()
                ? "CASE WHEN " + expressions.conditions().test(fold.filter()) + " THEN " + entry + " END"
                : entry;
        String entries = "collect_list(" + (fold.isDistinct() ? "DISTINCT " : "") + kept + ")" + over;
        return SparkSyntax.INSTANCE.aggregate(SparkLists.valuesInOrder(entries, order), fold, List.of());
    }

    private String call(Fold fold) {
        List<Expr> arguments = fold.arguments();
        if (fold.function().equals("any_value")) {
            return "any_value(" + expressions.list(arguments) + ", true)";
        }
        if (fold.function().equals("count") && arguments.isEmpty()) {
            return "count(*)";
        }
        int place = OFFSET_PLACES.getOrDefault(fold.function(), -1);
        return IntStream.range(0, arguments.size())
                .mapToObj(i -> i == place ? rowCount(arguments.get(i)) : expressions.sql(arguments.get(i)))
                .collect(Collectors.joining(
                        ", ",
                        fold.function() + (fold.isDistinct() ? "(DISTINCT " : "("),
                        fold.mode() == Fold.Mode.IGNORE_NULLS ? ") IGNORE NULLS" : ")"));
    }

    private static String rowCount(Expr count) {
        if (count instanceof Expr.Literal literal
                && literal.value() instanceof Long value
                && value >= 0
                && value <= LARGEST_OFFSET) {
            return value.toString();
        }
        throw new Refusal("a window's offset that is not between 0 and " + LARGEST_OFFSET);
    }

    /** Spark tells partitions apart by their bits. */
    @Override
    protected String partitionKeys(List<? extends Expr> keys) {
        keys.forEach(key -> SparkTypes.requireComparable(key.type()));
        return keys.stream()
                .map(key -> key.type() == ScalarType.FLOAT64
                        ? "nanvl(" + expressions.sql(key) + " + 0D, 'nan'::DOUBLE)"
                        : expressions.sql(key))
                .collect(Collectors.joining(", "));
    }

    @Override
    protected String offset(Expr offset, WindowCall.Frame frame) {
        return frame.rows() ? rowCount(offset) : expressions.sql(widened(offset));
    }

    /** Structs sort by their fields, all one way. BigQuery promises no order, so a mixed one is let go. */
    @Override
    protected List<OrderKey> byFirstRow(List<OrderKey> order) {
        boolean descending = order.get(0).descending();
        if (order.stream().anyMatch(key -> key.descending() != descending)) {
            return List.of();
        }
        String keys =
                SparkSyntax.INSTANCE.struct(order.stream().map(OrderKey::sql).toList());
        return List.of(new OrderKey((descending ? "max(" : "min(") + keys + ")", descending, true));
    }

    /** {@link GroupingSets} has taken any sets apart. */
    @Override
    protected void groupBy(List<PlanColumn> keys, List<List<Integer>> sets) {
        keys.forEach(key -> SparkTypes.requireComparable(key.type()));
        if (!keys.isEmpty()) {
            rows.groupBy(expressions.list(keys));
        }
    }
}
