package dev.coppice.engine.duckdb;

import dev.coppice.engine.ValueSizes;
import dev.coppice.engine.render.Subqueries;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the places in a plan where values may grow large, so that their sizes are checked before they are made. Whatever
 * stays within a few times the small stored values that it comes from is left alone, since a guard takes time.
 */
final class Guards {
    private static final double MODEST_WEIGHT = 16;
    private static final double MOST_UNGUARDED_WEIGHT = 1024;
    private static final int LARGE_ROW_BYTES = 4096;
    private static final Set<String> PICKING_AGGREGATES = Set.of(
            "MIN", "MAX", "ANY_VALUE", "MIN_BY", "MAX_BY", "LAG", "LEAD", "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE");

    sealed interface Guard {}

    /** On what a call, or an array's constructor, is about to make. */
    record Making() implements Guard {}

    /** On an array that a list query is about to copy. */
    record Copying() implements Guard {}

    /**
     * On a value that a list query keeps for each element, until it has been through all those of a chunk of rows.
     *
     * @param repeats whether it is an array, for each element of which the row is kept again
     */
    record Gathering(Loop loop, List<PlanColumn> row, boolean repeats) implements Guard {}

    /** On a list query that gathers, which starts afresh for each chunk of rows. */
    record Starting(Loop loop, List<PlanColumn> outer) implements Guard {}

    /** A list query: a subquery over arrays that is written as functions of lists. */
    static final class Loop {
        private boolean isEntered;
        private boolean gathers;
        private boolean isGuarded;
    }

    private final Map<Expr, Guard> guards = new IdentityHashMap<>();
    private final Map<Expr, Double> weights = new IdentityHashMap<>();
    private final Map<Long, Double> columns = new HashMap<>();
    private Predicate<Expr> needsJoin = subquery -> true;
    private @Nullable Loop loop;
    private double unguardedWeight;

    /**
     * The same plan, with the very nodes that are guarded. A guard on a value is on a cast that changes nothing.
     *
     * @param isJoined tells the subqueries that are not list queries
     */
    Rel mark(Rel plan, Predicate<Expr> isJoined) {
        needsJoin = isJoined;
        Rel marked = visit(plan);
        return guards.isEmpty() ? plan : marked;
    }

    @Nullable
    Guard on(Expr node) {
        return guards.get(node);
    }

    int count() {
        return guards.size();
    }

    private Rel visit(Rel step) {
        if (step instanceof Scan scan) {
            double weight = hasLargeRows(scan) ? Growth.UNBOUNDED : 1;
            step.columns().forEach(column -> define(column, weight));
            return step;
        }
        if (step instanceof Rel.Unnest unnest) {
            return unnest(unnest);
        }
        Iterator<Rel> inputs = step.inputs().stream().map(this::visit).toList().iterator();
        Rel marked = step.map(input -> inputs.next(), value -> gathered(visit(value), step));
        defineColumns(marked);
        return marked;
    }

    /** A join may repeat one value for a whole chunk of rows. */
    private static boolean hasLargeRows(Scan scan) {
        return !scan.columns().stream().allMatch(column -> GuardSql.isSmall(column.type()))
                && scan.table().files().stream().anyMatch(file -> file.logicalBytes() > file.rows() * LARGE_ROW_BYTES);
    }

    /** A column that is not defined, such as a recursion's, may be of any size. */
    private void defineColumns(Rel step) {
        if (step instanceof Rel.Project project) {
            define(project.assignments());
        } else if (step instanceof Rel.Aggregate aggregate) {
            define(aggregate.keys());
            aggregate.calls().forEach(this::define);
        } else if (step instanceof Rel.Window window) {
            window.calls().forEach(each -> define(each.call()));
        } else if (step instanceof Rel.Values values) {
            define(step.columns(), values.rows());
        } else if (step instanceof Rel.SetOperation) {
            define(step.columns(), step.inputs().stream().map(Rel::columns).toList());
        }
    }

    private void define(AggregateCall call) {
        if (PICKING_AGGREGATES.contains(call.function())) {
            define(
                    call.column(),
                    call.arguments().stream().mapToDouble(this::weight).max().orElse(0));
        }
    }

    private void define(List<Assignment> assignments) {
        assignments.forEach(each -> define(each.column(), weight(each.value())));
    }

    private void define(List<PlanColumn> outputs, List<? extends List<? extends Expr>> sources) {
        for (int i = 0; i < outputs.size(); i++) {
            double heaviest = 0;
            for (List<? extends Expr> source : sources) {
                heaviest = Math.max(heaviest, weight(source.get(i)));
            }
            define(outputs.get(i), heaviest);
        }
    }

    private void define(PlanColumn column, double weight) {
        columns.put(column.id(), weight);
    }

    private Rel unnest(Rel.Unnest unnest) {
        Rel input = visit(unnest.input());
        Expr array = visit(unnest.array());
        Loop within = loop;
        if (within != null) {
            boolean isHeavy = weight(array) > MODEST_WEIGHT;
            if (within.isEntered && (isHeavy || !array.contains(input.columns()::contains))) {
                within.gathers = true;
                array = guarded(array, new Gathering(within, input.columns(), true), within);
            } else if (isHeavy) {
                array = guarded(array, new Copying(), within);
            }
            within.isEntered = true;
        }
        define(unnest.element(), weight(array));
        return new Rel.Unnest(
                input, array, unnest.element(), unnest.offset(), visit(unnest.condition()), unnest.outer());
    }

    private Expr gathered(Expr value, Rel step) {
        Loop within = loop;
        boolean staysLiteral = value instanceof Expr.Literal && !(step instanceof Rel.Project);
        if (within == null || !within.isEntered || staysLiteral || weight(value) <= MODEST_WEIGHT) {
            return value;
        }
        within.gathers = true;
        return guarded(value, new Gathering(within, step.inputs().get(0).columns(), false), within);
    }

    /** Within the list query it counts as a stored value from here on. */
    private Expr guarded(Expr value, Guard guard, Loop within) {
        Expr mark = new Expr.Cast(value, value.type(), false);
        guards.put(mark, guard);
        weights.put(mark, 1.0);
        within.isGuarded = true;
        return mark;
    }

    private Expr visit(Expr original) {
        Expr expr = original.mapChildren(this::visit);
        if (expr instanceof Expr.Subquery subquery) {
            return subquery(subquery);
        }
        if (expr instanceof PlanColumn || expr instanceof Expr.Literal || GuardSql.isSmall(expr.type())) {
            return expr;
        }
        Growth growth = Growth.of(expr);
        double weight = growth.weight(expr, this::weight);
        weights.put(expr, weight);
        if (weight <= MODEST_WEIGHT && unguardedWeight <= MOST_UNGUARDED_WEIGHT) {
            unguardedWeight += growth == Growth.PICKS ? 0 : weight;
        } else if (growth.isMeasured(expr)) {
            guards.put(expr, new Making());
        }
        return expr;
    }

    private Expr subquery(Expr.Subquery original) {
        Loop outerLoop = loop;
        Loop own = needsJoin.test(original) ? null : new Loop();
        loop = own;
        Expr.Subquery subquery = original.withPlan(visit(original.plan()));
        boolean isBounded = own == null ? subquery.kind() == Expr.Subquery.Kind.SCALAR : !own.isGuarded;
        double weight = isBounded ? resultWeight(subquery) : Growth.UNBOUNDED;
        loop = outerLoop;
        Expr result = own != null && own.gathers
                ? guarded(subquery, new Starting(own, outerColumns(subquery.plan())), own)
                : subquery;
        weights.put(result, weight);
        return result;
    }

    private double resultWeight(Expr.Subquery subquery) {
        return subquery.plan().columns().stream().mapToDouble(this::weight).reduce(1, Math::max);
    }

    private static List<PlanColumn> outerColumns(Rel plan) {
        Set<PlanColumn> outer = new LinkedHashSet<>();
        Subqueries.mentions(plan, expr -> {
            if (expr instanceof PlanColumn column) {
                outer.add(column);
            }
            return false;
        });
        plan.nodes().forEach(step -> step.columns().forEach(outer::remove));
        return List.copyOf(outer);
    }

    private double weight(Expr expr) {
        if (GuardSql.isSmall(expr.type())) {
            return (double) DuckDbTypes.width(expr.type()) / Growth.BYTES_PER_WEIGHT;
        } else if (expr instanceof Expr.Literal literal) {
            return (double) ValueSizes.bytes(literal.value()) / Growth.BYTES_PER_WEIGHT;
        } else if (expr instanceof PlanColumn column) {
            return columns.getOrDefault(column.id(), Growth.UNBOUNDED);
        }
        return weights.getOrDefault(expr, Growth.UNBOUNDED);
    }
}
