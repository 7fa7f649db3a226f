package dev.coppice.sql.optimizer;

import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SharedPlans;
import dev.coppice.sql.plan.WindowCall;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * This pass drops the columns, aggregates and window calls that nothing reads. It works from the root down, so every
 * reader of a column has been seen before the node that defines it.
 */
public final class UnusedColumns {
    private final Set<Long> used = new HashSet<>();

    private final NavigableMap<Long, Rel> untrimmed = new TreeMap<>();

    private UnusedColumns() {}

    public static Rel drop(Rel plan) {
        UnusedColumns pass = new UnusedColumns();
        Rel trimmed = pass.keeping(plan.columns(), plan);
        return pass.untrimmed.isEmpty() ? trimmed : trimmed.rewrite(UnaryOperator.identity(), pass.trimShared());
    }

    /** Each after all those that read it. */
    private SharedPlans trimShared() {
        NavigableMap<Long, Rel> trimmed = new TreeMap<>();
        for (Map.Entry<Long, Rel> next = untrimmed.pollLastEntry(); next != null; next = untrimmed.pollLastEntry()) {
            Rel plan = next.getValue();
            trimmed.put(next.getKey(), keeping(used(plan.columns(), column -> column), plan));
        }
        SharedPlans linked = new SharedPlans();
        trimmed.forEach((id, plan) -> linked.put(id, plan.rewrite(UnaryOperator.identity(), linked)));
        return linked;
    }

    /** The plan with exactly these of its columns. */
    private Rel keeping(List<PlanColumn> columns, Rel plan) {
        columns.forEach(this::use);
        Rel trimmed = trim(plan);
        return trimmed.columns().equals(columns)
                ? trimmed
                : new Rel.Project(
                        trimmed, columns.stream().map(Assignment::keep).toList());
    }

    private Rel trim(Rel plan) {
        if (plan instanceof Scan scan) {
            List<Expr> filters = scan.filters().stream().map(this::use).toList();
            return new Scan(scan.table(), used(scan.bindings(), Scan.Binding::column), filters);
        }
        if (plan instanceof Rel.Shared reader) {
            List<Assignment> read = used(reader.assignments(), Assignment::column);
            read.forEach(each -> use(each.value()));
            untrimmed.put(reader.id(), reader.plan());
            return new Rel.Shared(reader.id(), reader.plan(), read);
        }
        if (plan instanceof Rel.SetOperation union && union.kind() == Rel.SetOperation.Kind.UNION_ALL) {
            return trimUnion(union);
        }
        if (plan instanceof Rel.SetOperation || plan instanceof Rel.Recursive) {
            return plan.map(input -> keeping(input.columns(), input), UnaryOperator.identity());
        }
        return withoutUnused(plan).map(UnaryOperator.identity(), this::use).map(this::trim, UnaryOperator.identity());
    }

    private Rel withoutUnused(Rel plan) {
        if (plan instanceof Rel.Project project) {
            return new Rel.Project(project.input(), used(project.assignments(), Assignment::column));
        }
        if (plan instanceof Rel.Aggregate aggregate) {
            List<AggregateCall> calls = used(aggregate.calls(), AggregateCall::column);
            if (calls.isEmpty() && aggregate.keys().isEmpty()) {
                return aggregate.groupingSets().size() > 1 ? aggregate : Rel.Values.ONE_ROW;
            }
            return new Rel.Aggregate(aggregate.input(), aggregate.keys(), aggregate.groupingSets(), calls);
        }
        if (plan instanceof Rel.Window window) {
            List<WindowCall> calls = used(window.calls(), call -> call.call().column());
            return calls.isEmpty()
                    ? new Rel.Project(window.input(), passed(window))
                    : new Rel.Window(window.input(), calls);
        }
        return plan;
    }

    private List<Assignment> passed(Rel.Window window) {
        return used(window.input().columns(), column -> column).stream()
                .map(Assignment::keep)
                .toList();
    }

    private Rel trimUnion(Rel.SetOperation union) {
        List<Integer> places =
                used(IntStream.range(0, union.columns().size()).boxed().toList(), union.columns()::get);
        UnaryOperator<List<PlanColumn>> pick =
                columns -> places.stream().map(columns::get).toList();
        List<Rel> operands = union.operands().stream()
                .map(operand -> keeping(pick.apply(operand.columns()), operand))
                .toList();
        return new Rel.SetOperation(union.kind(), operands, pick.apply(union.columns()));
    }

    /** Notes the columns that an expression reads, and trims its subqueries. */
    private Expr use(Expr expression) {
        return expression.rewrite(node -> {
            if (node instanceof PlanColumn column) {
                used.add(column.id());
            } else if (node instanceof Expr.Subquery subquery) {
                Rel plan = subquery.plan();
                return subquery.withPlan(
                        subquery.kind() == Expr.Subquery.Kind.EXISTS ? trim(plan) : keeping(plan.columns(), plan));
            }
            return node;
        });
    }

    private <T> List<T> used(List<T> items, Function<T, PlanColumn> column) {
        return items.stream()
                .filter(item -> used.contains(column.apply(item).id()))
                .toList();
    }
}
