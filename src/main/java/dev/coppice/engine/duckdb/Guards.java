package dev.coppice.engine.duckdb;

import dev.coppice.engine.ValueSizes;
import dev.coppice.engine.duckdb.internal.DuckDbTypes;
import dev.coppice.engine.render.SubqueryForms;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SharedPlans;
import dev.coppice.sql.plan.WindowCall;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the places in a plan where values may grow large, so that their sizes are checked before they are made. Whatever
 * is known to stay within a few kilobytes a row is left alone, since a guard takes time.
 */
final class Guards {
    private static final double MODEST_WEIGHT = 16;
    private static final double MOST_UNGUARDED_WEIGHT = 256;

    /** Of one value that a step copies as it is, and of all those of a step. */
    private static final double MOST_COPIED_WEIGHT = 64;

    private static final double MOST_COPIED_IN_ALL = 1024;

    /** That of 100,000 numbers. */
    private static final double MOST_FOLDED_WEIGHT = 12_500;

    sealed interface Guard {}

    /** On what a call, or an array's constructor, is about to make. */
    record Making() implements Guard {}

    /** On an array that a list query is about to copy. */
    record Copying() implements Guard {}

    /** On a value that rows may share, and that a sort or the result copies for each of them. */
    record Repeating() implements Guard {}

    /** On a value that a window function may copy to each row of a chunk. */
    record Spreading(List<WindowCall> windows) implements Guard {}

    /** On an operand of a constant array, which DuckDB would build as it plans, at many times its size. */
    record Hiding() implements Guard {}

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
    private final SharedPlans shared = new SharedPlans();
    private final Map<Scan, Scan> originals = new IdentityHashMap<>();
    private final Map<Long, Double> columns = new HashMap<>();

    /** The columns in which each row has its own value, which a file's size or DuckDB's limit has bounded. */
    private final Set<PlanColumn> unshared = new HashSet<>();

    private boolean repeatsRows;
    private boolean sievesLargeValues;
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
        repeatsRows = plan.nodes().size() > stepsInLine(plan);
        Rel marked = result(visit(plan));
        return guards.isEmpty() ? plan : marked;
    }

    /** How many steps lead down from this one before any that may give a value to many rows. */
    private static int stepsInLine(Rel step) {
        return step instanceof Rel.Join || step instanceof Rel.Unnest || step instanceof Rel.Window
                ? 0
                : 1 + step.inputs().stream().mapToInt(Guards::stepsInLine).sum();
    }

    /** Whether a filter or a join may let large values through a few at a time. */
    boolean sievesLargeValues() {
        return sievesLargeValues;
    }

    @Nullable
    Guard on(Expr node) {
        return guards.get(node);
    }

    int count() {
        return guards.size();
    }

    private Rel visit(Rel step) {
        Rel marked = guard(step);
        boolean multiplies = step instanceof Rel.Join || step instanceof Rel.Unnest;
        if (multiplies) {
            step.columns().forEach(unshared::remove);
        }
        if (loop == null
                && (multiplies || step instanceof Rel.Filter || !filtersOf(step).isEmpty())) {
            sievesLargeValues |= step.columns().stream().anyMatch(column -> weight(column) > MOST_COPIED_WEIGHT);
        }
        return marked;
    }

    private static List<Expr> filtersOf(Rel step) {
        return step instanceof Scan scan ? scan.filters() : List.of();
    }

    private Rel guard(Rel step) {
        if (step instanceof Scan scan) {
            StoredSizes sizes = new StoredSizes(scan, repeatsRows);
            scan.bindings().forEach(each -> define(each.column(), sizes.weight(each.source())));
            if (sizes.areKnown()) {
                unshared.addAll(scan.columns());
            }
            return filtered(scan);
        }
        if (step instanceof Rel.Shared reader) {
            Rel.Shared marked = shared.change(reader, this::visit);
            define(marked.assignments());
            return marked;
        }
        if (step instanceof Rel.Unnest unnest) {
            return unnest(unnest);
        }
        Iterator<Rel> inputs = step.inputs().stream().map(this::visit).toList().iterator();
        Rel marked = step.map(input -> inputs.next(), value -> gathered(visit(value), step));
        defineColumns(marked);
        return loop == null ? sorting(marked) : marked;
    }

    private Rel filtered(Scan scan) {
        int before = guards.size();
        Rel marked = scan.map(UnaryOperator.identity(), this::visit);
        if (guards.size() == before) {
            return scan;
        }
        originals.put((Scan) marked, scan);
        return marked;
    }

    /** The scan as it was before its filters were guarded, by which its files are known. */
    Scan original(Scan scan) {
        return originals.getOrDefault(scan, scan);
    }

    /** DuckDB counts the rows that it keeps, but not the keys that it first makes of a chunk to sort or compare by. */
    private Rel sorting(Rel step) {
        if (!(step instanceof Rel.Sort || step instanceof Rel.Window || step instanceof Rel.Aggregate)) {
            return step;
        }
        int count = step.expressions().size();
        Map<Expr, Assignment> keys = new LinkedHashMap<>();
        if (step instanceof Rel.Window window) {
            window.calls().stream()
                    .filter(each -> spreads(each.call()))
                    .collect(Collectors.groupingBy(
                            each -> each.call().arguments().get(0), LinkedHashMap::new, Collectors.toList()))
                    .forEach((value, windows) ->
                            keys.put(value, Assignment.of("", marked(value, new Spreading(windows), weight(value)))));
        }
        Rel marked = mapKeys(
                step,
                value -> keys.containsKey(value) || needsCounting(value, count)
                        ? keys.computeIfAbsent(value, this::counted).column()
                        : value);
        if (keys.isEmpty()) {
            return step;
        }
        Rel input = project(step.inputs().get(0), step.inputs().get(0).columns(), keys.values());
        return project(marked.map(old -> input, UnaryOperator.identity()), step.columns(), List.of());
    }

    private boolean spreads(AggregateCall call) {
        return Functions.is(call, ValueGrowth.PICKS)
                && !Functions.is(call, Trait.SHIFTS_ROWS)
                && weight(call.arguments().get(0)) > MOST_COPIED_WEIGHT
                && !call.arguments().get(0).contains(Functions::isVolatile);
    }

    private static Rel project(Rel input, List<PlanColumn> kept, Collection<Assignment> added) {
        return new Rel.Project(
                input,
                Stream.concat(kept.stream().map(column -> new Assignment(column, column)), added.stream())
                        .toList());
    }

    private static Rel mapKeys(Rel step, UnaryOperator<Expr> change) {
        if (!(step instanceof Rel.Aggregate aggregate)) {
            return step.map(UnaryOperator.identity(), change);
        }
        List<AggregateCall> calls = aggregate.calls().stream()
                .map(call -> makesKeys(call) ? call.mapExpressions(change) : call)
                .toList();
        return new Rel.Aggregate(aggregate.input(), aggregate.keys(), aggregate.groupingSets(), calls);
    }

    private static boolean makesKeys(AggregateCall call) {
        return !call.order().isEmpty()
                || call.having() != null
                || (Functions.is(call, ValueGrowth.PICKS) && !(call.column().type() instanceof ScalarType));
    }

    private Rel result(Rel plan) {
        List<PlanColumn> columns = plan.columns();
        int before = guards.size();
        List<Assignment> copies = columns.stream()
                .map(column -> needsCounting(column, columns.size()) ? counted(column) : Assignment.of("", column))
                .toList();
        return guards.size() == before ? plan : new Rel.Project(plan, copies);
    }

    /** @param count of the values that its step copies */
    private boolean needsCounting(Expr value, int count) {
        return !GuardSql.isSmall(value.type())
                && weight(value) > Math.min(MOST_COPIED_WEIGHT, MOST_COPIED_IN_ALL / count)
                && !(value instanceof Expr.Literal)
                && !(value instanceof PlanColumn column && unshared.contains(column))
                && !value.contains(Functions::isVolatile);
    }

    private Assignment counted(Expr value) {
        return Assignment.of("", marked(value, new Repeating(), weight(value)));
    }

    /** A column that is not defined, such as a recursion's, may be of any size. */
    private void defineColumns(Rel step) {
        if (step instanceof Rel.Project project) {
            define(project.assignments());
            boolean isOneRow = project.input().equals(Rel.Values.ONE_ROW);
            project.assignments().stream()
                    .filter(each ->
                            isOneRow || (each.value() instanceof PlanColumn column && unshared.contains(column)))
                    .forEach(each -> unshared.add(each.column()));
        } else if (step instanceof Rel.Aggregate aggregate) {
            define(aggregate.keys());
            aggregate.calls().forEach(this::define);
            unshared.addAll(step.columns());
        } else if (step instanceof Rel.Window window) {
            window.calls().forEach(each -> define(each.call()));
        } else if (step instanceof Rel.Values values) {
            define(step.columns(), values.rows());
        } else if (step instanceof Rel.SetOperation) {
            define(step.columns(), step.inputs().stream().map(Rel::columns).toList());
        }
    }

    private void define(AggregateCall call) {
        if (Functions.is(call, ValueGrowth.PICKS)) {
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
        define(
                unnest.element(),
                LongLists.elements(array).stream()
                        .mapToDouble(this::weight)
                        .max()
                        .orElse(weight(array)));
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
        within.isGuarded = true;
        return marked(value, guard, 1);
    }

    private Expr marked(Expr value, Guard guard, double weight) {
        Expr mark = new Expr.Cast(value, value.type(), false);
        guards.put(mark, guard);
        weights.put(mark, weight);
        return mark;
    }

    private Expr visit(Expr original) {
        Expr expr = original.mapChildren(this::visit);
        if (expr instanceof Expr.Subquery subquery) {
            return subquery(subquery);
        }
        if (expr instanceof PlanColumn || expr instanceof Expr.Literal || isOfSmallValues(expr)) {
            return expr;
        }
        if (expr instanceof Expr.Call call
                && Functions.is(call, Trait.CATCHES_ERRORS)
                && weight(call.argument(0)) > MOST_COPIED_WEIGHT) {
            return retried(call);
        }
        ValueGrowth growth = GrowthBounds.growthOf(expr);
        double weight = GrowthBounds.weight(expr, this::weight);
        if (weight > MOST_FOLDED_WEIGHT && growth != ValueGrowth.PICKS) {
            expr = hidden(expr);
        }
        weights.put(expr, weight);
        if (weight <= MODEST_WEIGHT && unguardedWeight <= MOST_UNGUARDED_WEIGHT) {
            unguardedWeight += growth == ValueGrowth.PICKS || GuardSql.isSmall(expr.type()) ? 0 : weight;
        } else if (GrowthBounds.isMeasured(expr)) {
            guards.put(expr, new Making());
        }
        return expr;
    }

    /** After an error DuckDB goes through the chunk row by row, and keeps a copy of each value. */
    private Expr retried(Expr.Call call) {
        double weight = GrowthBounds.weight(call, this::weight);
        List<PlanColumn> row = outerColumns(new Rel.Project(Rel.Values.ONE_ROW, List.of(Assignment.of("", call))));
        if (row.isEmpty()) {
            weights.put(call, weight);
            return call;
        }
        Loop rows = new Loop();
        Expr value = marked(call.argument(0), new Gathering(rows, row, false), weight);
        return marked(withFirst(call, value), new Starting(rows, row), weight);
    }

    private static Expr.Call withFirst(Expr.Call call, Expr first) {
        List<Expr> arguments = new ArrayList<>(call.arguments());
        arguments.set(0, first);
        return new Expr.Call(call.function(), arguments, call.type(), call.safe());
    }

    private static boolean isOfSmallValues(Expr expr) {
        return GuardSql.isSmall(expr.type())
                && expr.children().stream().map(Expr::type).allMatch(GuardSql::isSmall);
    }

    private Expr hidden(Expr expr) {
        if (!(expr instanceof Expr.Call call && call.type() instanceof ArrayType)
                || call.arguments().isEmpty()
                || call.contains(node -> node instanceof PlanColumn || on(node) instanceof Hiding)) {
            return expr;
        }
        return withFirst(call, marked(call.argument(0), new Hiding(), weight(call.argument(0))));
    }

    private Expr subquery(Expr.Subquery original) {
        Loop outerLoop = loop;
        Loop own = needsJoin.test(original) ? null : new Loop();
        loop = own;
        Expr.Subquery subquery = original.withPlan(visit(original.plan()));
        boolean isBounded = own == null ? subquery.kind() == Expr.Subquery.Kind.SCALAR : !own.isGuarded;
        double weight = isBounded ? resultWeight(subquery) : GrowthBounds.UNBOUNDED;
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
        SubqueryForms.mentions(plan, expr -> {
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
            return (double) DuckDbTypes.width(expr.type()) / GrowthBounds.BYTES_PER_WEIGHT;
        } else if (expr instanceof Expr.Literal literal) {
            return (double) ValueSizes.bytes(literal.value()) / GrowthBounds.BYTES_PER_WEIGHT;
        } else if (expr instanceof PlanColumn column) {
            return columns.getOrDefault(column.id(), GrowthBounds.UNBOUNDED);
        }
        return weights.getOrDefault(expr, GrowthBounds.UNBOUNDED);
    }
}
