package dev.coppice.sql.optimizer;

import dev.coppice.metadata.Column;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.sql.plan.WindowCall;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * This pass puts NULLs last in the orders of windows and aggregates, where footers show that there are none. DuckDB finds
 * each group's first row in under half the time then.
 */
public final class NullOrders {
    private final BiPredicate<Scan, Column> lacksNulls;

    private NullOrders(BiPredicate<Scan, Column> lacksNulls) {
        this.lacksNulls = lacksNulls;
    }

    /** @param lacksNulls tells of a column, in all the files that a scan reads */
    public static Rel putLast(Rel plan, BiPredicate<Scan, Column> lacksNulls) {
        return plan.rewrite(new NullOrders(lacksNulls)::putLast);
    }

    private Rel putLast(Rel step) {
        if (step instanceof Rel.Window window) {
            return new Rel.Window(
                    window.input(),
                    window.calls().stream()
                            .map(each -> new WindowCall(
                                    each.call(),
                                    each.partitionBy(),
                                    putLast(each.orderBy(), window.input()),
                                    each.frame()))
                            .toList());
        }
        return step instanceof Rel.Aggregate aggregate
                ? step.mapCalls(call -> call.inOrder(putLast(call.order(), aggregate.input())))
                : step;
    }

    private List<SortKey> putLast(List<SortKey> keys, Rel rows) {
        return keys.stream()
                .map(key -> key.nullsFirst() && isNeverNull(key.value(), rows)
                        ? new SortKey(key.value(), key.descending(), false)
                        : key)
                .toList();
    }

    private boolean isNeverNull(Expr value, Rel rows) {
        if (!(value instanceof PlanColumn column)) {
            return false;
        } else if (rows instanceof Scan scan) {
            return scan.sourceOf(column)
                    .filter(source -> lacksNulls.test(scan, source))
                    .isPresent();
        } else if (rows instanceof Rel.Project project) {
            return project.assignments().stream()
                    .anyMatch(each -> each.column().equals(column) && isNeverNull(each.value(), project.input()));
        }
        boolean passesOn = rows instanceof Rel.Filter
                || rows instanceof Rel.Window
                || (rows instanceof Rel.Join join && join.kind() == Rel.Join.Kind.INNER);
        return passesOn && rows.inputs().stream().anyMatch(input -> isNeverNull(column, input));
    }
}
