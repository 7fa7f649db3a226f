package dev.coppice.sql.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes one step of a query, which makes rows from those of its inputs. Views, functions and non-recursive CTEs are
 * inlined, so a plan is a tree, but for what is {@link Shared}. The order that a {@link Sort} gives lasts through
 * {@link Project}, {@link Filter} and {@link Limit}.
 */
public sealed interface Rel
        permits Scan,
                Rel.Values,
                Rel.Filter,
                Rel.Project,
                Rel.Join,
                Rel.Unnest,
                Rel.Aggregate,
                Rel.Window,
                Rel.Sort,
                Rel.Limit,
                Rel.Sample,
                Rel.SetOperation,
                Rel.Recursive,
                Rel.Previous,
                Rel.Shared {

    List<PlanColumn> columns();

    /** This node with each of its inputs, and each of its own expressions, changed. */
    Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions);

    /** This node with each of its own aggregate and analytic calls changed. */
    default Rel mapCalls(UnaryOperator<AggregateCall> change) {
        if (this instanceof Aggregate step) {
            return new Aggregate(
                    step.input,
                    step.keys,
                    step.groupingSets,
                    step.calls.stream().map(change).toList());
        }
        return this instanceof Window step
                ? new Window(
                        step.input,
                        step.calls.stream()
                                .map(each -> new WindowCall(
                                        change.apply(each.call()), each.partitionBy(), each.orderBy(), each.frame()))
                                .toList())
                : this;
    }

    default List<Rel> inputs() {
        List<Rel> inputs = new ArrayList<>();
        map(collectInto(inputs), UnaryOperator.identity());
        return inputs;
    }

    default List<Expr> expressions() {
        List<Expr> expressions = new ArrayList<>();
        map(UnaryOperator.identity(), collectInto(expressions));
        return expressions;
    }

    /** This node with each of its inputs, and the plan of each of its subqueries, changed. */
    default Rel mapPlans(UnaryOperator<Rel> inputs, UnaryOperator<Rel> subqueries) {
        return map(
                inputs,
                expression -> expression.contains(Expr.Subquery.class::isInstance)
                        ? expression.rewrite(node -> node instanceof Expr.Subquery subquery
                                ? subquery.withPlan(subqueries.apply(subquery.plan()))
                                : node)
                        : expression);
    }

    /** Changes every node from the leaves up, those of subqueries too, and those of a shared plan once. */
    default Rel rewrite(UnaryOperator<Rel> change) {
        return rewrite(change, new SharedPlans());
    }

    default Rel rewrite(UnaryOperator<Rel> change, SharedPlans done) {
        UnaryOperator<Rel> below = plan -> plan.rewrite(change, done);
        return change.apply(this instanceof Shared reader ? done.change(reader, below) : mapPlans(below, below));
    }

    /** This node and all below it, those of subqueries too. */
    default List<Rel> nodes() {
        List<Rel> nodes = new ArrayList<>();
        rewrite(collectInto(nodes));
        return nodes;
    }

    /** The same without the nodes of shared plans. */
    default List<Rel> ownNodes() {
        List<Rel> nodes = new ArrayList<>();
        collectOwn(this, nodes);
        return nodes;
    }

    private static Rel collectOwn(Rel step, List<Rel> nodes) {
        step.mapPlans(input -> collectOwn(input, nodes), subquery -> collectOwn(subquery, nodes));
        nodes.add(step);
        return step;
    }

    default List<Scan> scans() {
        return nodes().stream()
                .filter(Scan.class::isInstance)
                .map(Scan.class::cast)
                .toList();
    }

    private static <T> UnaryOperator<T> collectInto(List<T> list) {
        return item -> {
            list.add(item);
            return item;
        };
    }

    private static List<PlanColumn> concat(List<PlanColumn> first, Stream<PlanColumn> second) {
        return Stream.concat(first.stream(), second).toList();
    }

    record Values(List<PlanColumn> columns, List<List<Expr>> rows) implements Rel {
        /** What a SELECT with no FROM reads. */
        public static final Values ONE_ROW = new Values(List.of(), List.of(List.of()));

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new Values(
                    columns,
                    rows.stream()
                            .map(row -> row.stream().map(expressions).toList())
                            .toList());
        }
    }

    record Filter(Rel input, Expr condition) implements Rel {
        @Override
        public List<PlanColumn> columns() {
            return input.columns();
        }

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new Filter(inputs.apply(input), expressions.apply(condition));
        }
    }

    /** Exactly the assigned columns. */
    record Project(Rel input, List<Assignment> assignments) implements Rel {
        @Override
        public List<PlanColumn> columns() {
            return assignments.stream().map(Assignment::column).toList();
        }

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new Project(inputs.apply(input), Assignment.mapAll(assignments, expressions));
        }
    }

    /** A cross join is an inner one on TRUE. */
    record Join(Kind kind, Rel left, Rel right, Expr condition) implements Rel {

        public enum Kind {
            INNER,
            LEFT,
            RIGHT,
            FULL
        }

        @Override
        public List<PlanColumn> columns() {
            return concat(left.columns(), right.columns().stream());
        }

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new Join(kind, inputs.apply(left), inputs.apply(right), expressions.apply(condition));
        }
    }

    /**
     * Each input row, once for each element of its array that meets the condition.
     *
     * @param outer whether a row with no such element is kept, as by LEFT JOIN
     */
    record Unnest(
            Rel input,
            Expr array,
            PlanColumn element,
            @Nullable PlanColumn offset,
            Expr condition,
            boolean outer) implements Rel {
        @Override
        public List<PlanColumn> columns() {
            return concat(input.columns(), offset == null ? Stream.of(element) : Stream.of(element, offset));
        }

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new Unnest(
                    inputs.apply(input),
                    expressions.apply(array),
                    element,
                    offset,
                    expressions.apply(condition),
                    outer);
        }
    }

    /**
     * The keys, which are fresh columns, then the calls. SELECT DISTINCT has no calls.
     *
     * @param groupingSets indexes into the keys; empty for a plain GROUP BY
     */
    record Aggregate(Rel input, List<Assignment> keys, List<List<Integer>> groupingSets, List<AggregateCall> calls)
            implements Rel {
        @Override
        public List<PlanColumn> columns() {
            return concat(
                    keys.stream().map(Assignment::column).toList(),
                    calls.stream().map(AggregateCall::column));
        }

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new Aggregate(
                    inputs.apply(input),
                    Assignment.mapAll(keys, expressions),
                    groupingSets,
                    calls.stream().map(call -> call.mapExpressions(expressions)).toList());
        }
    }

    /** The input's columns, then the calls. */
    record Window(Rel input, List<WindowCall> calls) implements Rel {
        @Override
        public List<PlanColumn> columns() {
            return concat(
                    input.columns(), calls.stream().map(window -> window.call().column()));
        }

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new Window(
                    inputs.apply(input),
                    calls.stream().map(call -> call.mapExpressions(expressions)).toList());
        }
    }

    record Sort(Rel input, List<SortKey> keys) implements Rel {
        @Override
        public List<PlanColumn> columns() {
            return input.columns();
        }

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new Sort(inputs.apply(input), SortKey.mapAll(keys, expressions));
        }
    }

    record Limit(Rel input, long count, long offset) implements Rel {
        @Override
        public List<PlanColumn> columns() {
            return input.columns();
        }

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new Limit(inputs.apply(input), count, offset);
        }
    }

    /** TABLESAMPLE SYSTEM. */
    record Sample(Rel input, double percent) implements Rel {
        @Override
        public List<PlanColumn> columns() {
            return input.columns();
        }

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new Sample(inputs.apply(input), percent);
        }
    }

    /** The operands' columns match the fresh output columns by place and type. */
    record SetOperation(Kind kind, List<Rel> operands, List<PlanColumn> columns) implements Rel {

        public enum Kind {
            UNION_ALL,
            UNION_DISTINCT,
            INTERSECT_DISTINCT,
            EXCEPT_DISTINCT
        }

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new SetOperation(kind, operands.stream().map(inputs).toList(), columns);
        }
    }

    /**
     * A recursive CTE: the base's rows, then the step's, again and again until it gives none. Both match the fresh
     * output columns by place and type.
     *
     * @param id ties it to the {@link Previous} in its step
     */
    record Recursive(long id, Rel base, Rel step, List<PlanColumn> columns) implements Rel {
        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return new Recursive(id, inputs.apply(base), inputs.apply(step), columns);
        }
    }

    /**
     * Reads the rows, in any order, of a plan that runs once for all the steps with this id. That plan reads nothing
     * from outside itself and leaves nothing to chance. It is not an input: see {@link SharedPlans}.
     *
     * @param id higher than that of any shared plan within this one
     * @param assignments each value is a column of the plan
     */
    record Shared(long id, Rel plan, List<Assignment> assignments) implements Rel {
        private static final AtomicLong IDS = new AtomicLong();

        /** The first reader of a plan, which has the plan's own columns. */
        public static Shared of(Rel plan) {
            return new Shared(
                    IDS.incrementAndGet(),
                    plan,
                    plan.columns().stream().map(Assignment::keep).toList());
        }

        /** The same rows, from a plan that is not shared. */
        public Project asProject() {
            return new Project(plan, assignments);
        }

        @Override
        public List<PlanColumn> columns() {
            return assignments.stream().map(Assignment::column).toList();
        }

        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return this;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Shared reader && id == reader.id && assignments.equals(reader.assignments);
        }

        @Override
        public int hashCode() {
            return Objects.hash(id, assignments);
        }

        @Override
        public String toString() {
            return "Shared" + id + assignments;
        }
    }

    /** The rows of a recursive CTE's last round, under fresh columns that match its own by place. */
    record Previous(long recursiveId, List<PlanColumn> columns) implements Rel {
        @Override
        public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
            return this;
        }
    }
}
