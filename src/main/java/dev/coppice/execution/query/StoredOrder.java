package dev.coppice.execution.query;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Table;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Statistic;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SharedPlans;
import dev.coppice.sql.plan.SortKey;
import java.util.List;
import java.util.function.Predicate;

/**
 * Keeps the order in which tables' rows are stored out of a plan's answer and its errors, by sorting them as late as it
 * can: a sum needs no sort, and a GROUP BY only one of its groups.
 *
 * @param isSecret is asked only about the tables whose order would show
 */
record StoredOrder(Predicate<Table> isSecret, SharedPlans done) {
    StoredOrder(Predicate<Table> isSecret) {
        this(isSecret, new SharedPlans());
    }

    Rel hiddenIn(Rel node) {
        if (node instanceof Rel.Shared reader) {
            return done.change(reader, this::hiddenIn);
        }
        if (node instanceof Rel.Sort sort && isTotal(sort)) {
            return node;
        }
        if (node instanceof Rel.Limit limit && hasSameRowsInAnyOrder(limit.input())) {
            // Finding the first few rows is far cheaper than sorting all.
            return hiddenIn(limit.input()) instanceof Rel.Limit all
                    ? new Rel.Limit(all.input(), limit.count(), limit.offset())
                    : node;
        }
        if (hasSameRowsInAnyOrder(node)) {
            Scan scan = node.scans().get(0);
            return !isOneRow(node) && mustHide(scan) ? sorted(node, scan.table()) : node;
        }
        if (node instanceof Scan scan && mustHide(scan)) {
            // An error would name the first row to fail.
            List<Expr> harmless = scan.filters().stream()
                    .flatMap(filter -> Traits.harmlessCopy(filter).stream())
                    .toList();
            List<Expr> others = scan.filters().stream()
                    .filter(filter -> !Traits.isHarmless(filter))
                    .map(this::hiddenIn)
                    .toList();
            Rel rows = sorted(new Scan(scan.table(), scan.bindings(), harmless), scan.table());
            return others.isEmpty() ? rows : new Rel.Filter(rows, Conditions.all(others));
        }
        return node.map(this::hiddenIn, this::hiddenIn);
    }

    private Expr hiddenIn(Expr expression) {
        return expression.rewrite(
                node -> node instanceof Expr.Subquery subquery ? subquery.withPlan(hiddenIn(subquery.plan())) : node);
    }

    private boolean mustHide(Scan scan) {
        return !scan.bindings().isEmpty() && !isTargetOfDml(scan) && isSecret.test(scan.table());
    }

    /** It gives the user no rows. */
    private static boolean isTargetOfDml(Scan scan) {
        return ScanInputs.neededBy(scan).contains(Column.FILE_ROW);
    }

    /** Whether it reads one scan, whose order decides no more than the order of its own rows. */
    private static boolean hasSameRowsInAnyOrder(Rel node) {
        boolean blind = node instanceof Scan
                || node instanceof Rel.Filter
                || node instanceof Rel.Project
                || (node instanceof Rel.Aggregate aggregate
                        && aggregate.groupingSets().isEmpty()
                        && keysOf(aggregate).stream().allMatch(key -> Traits.equalMeansSame(key.type()))
                        && aggregate.calls().stream().allMatch(StoredOrder::isCommutative));
        return blind
                && node.inputs().stream().allMatch(StoredOrder::hasSameRowsInAnyOrder)
                && node.expressions().stream().allMatch(Traits::isHarmless);
    }

    /** Not so a sum of floats, which is rounded at each step. */
    private static boolean isCommutative(AggregateCall call) {
        return Functions.is(call, Trait.ORDER_INSENSITIVE)
                && (Functions.is(call, Statistic.COUNT)
                        || call.arguments().stream().allMatch(argument -> Traits.equalMeansSame(argument.type())));
    }

    private static boolean isOneRow(Rel node) {
        return node.nodes().stream()
                .anyMatch(step -> step instanceof Rel.Aggregate aggregate
                        && aggregate.keys().isEmpty());
    }

    /** Whether it leaves no ties for the stored order to break. */
    private static boolean isTotal(Rel.Sort sort) {
        List<Expr> keys = sort.expressions();
        return isDecidedBy(sort.input(), keys)
                && keys.stream().allMatch(key -> Traits.isHarmless(key) && Traits.equalMeansSame(key.type()))
                && hasSameRowsInAnyOrder(sort.input());
    }

    /** Whether rows that agree in these values agree in all. */
    private static boolean isDecidedBy(Rel rows, List<Expr> values) {
        if (values.containsAll(rows instanceof Rel.Aggregate aggregate ? keysOf(aggregate) : rows.columns())) {
            return true;
        }
        if (rows instanceof Rel.Project project) {
            return isDecidedBy(
                    project.input(),
                    project.assignments().stream()
                            .filter(assignment -> values.contains(assignment.column()))
                            .map(Assignment::value)
                            .toList());
        }
        return rows instanceof Rel.Filter filter && isDecidedBy(filter.input(), values);
    }

    private static List<PlanColumn> keysOf(Rel.Aggregate aggregate) {
        return aggregate.keys().stream().map(Assignment::column).toList();
    }

    /** In the order of their own values, which tells nothing else. */
    private static Rel sorted(Rel rows, Table table) {
        List<SortKey> keys = rows.columns().stream()
                .map(column -> SortKey.ascending(
                        column.type().isOrderable() ? column : Functions.call("TO_JSON_STRING", column)))
                .toList();
        // Without a limit, an engine may leave out a sort whose order nothing above it promises to keep.
        return keys.isEmpty()
                ? rows
                : new Rel.Limit(new Rel.Sort(rows, keys), table.files().rows(), 0);
    }
}
