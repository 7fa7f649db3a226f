package dev.coppice.engine.render;

import dev.coppice.sql.function.library.Comparisons;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes AND and OR so that an operand that can fail sees only the rows that those on its left have not decided. Left to
 * itself, an engine evaluates those of a condition wherever, and in whatever order, it finds fastest.
 */
public abstract class ConditionSql {

    private static final Set<String> JOIN_TESTS = Stream.of(
                    Operator.EQUAL,
                    Operator.LESS,
                    Operator.LESS_OR_EQUAL,
                    Operator.GREATER,
                    Operator.GREATER_OR_EQUAL,
                    Operator.BETWEEN,
                    Operator.IS_DISTINCT_FROM)
            .map(Operator::function)
            .collect(Collectors.toUnmodifiableSet());

    private final RenderScope scope;
    private final ExprSql expressions;

    protected ConditionSql(RenderScope scope, ExprSql expressions) {
        this.scope = scope;
        this.expressions = expressions;
    }

    /** Whether the engine might move this test, which can fail, ahead of its guards. */
    protected abstract boolean isMovable(String test, Rel step);

    /**
     * Adds a test that the engine evaluates after the conditions beside it and below it.
     *
     * @param guards those beside it that may be written again
     */
    protected abstract SelectBuilder filterLast(SelectBuilder rows, String guards, String test);

    /** The same for a part of ON. */
    protected abstract String last(String test);

    /**
     * Operands of an AND or an OR that give the same value, and may be fewer.
     *
     * @param startsAtFirst whether every row reaches the first
     */
    protected List<Expr> shortened(List<Expr> operands, boolean every, boolean startsAtFirst) {
        return operands;
    }

    /** One of the conditions that a WHERE joins by AND. */
    protected String whole(Expr part) {
        return test(part);
    }

    /** Whether this is an AND or an OR with an operand to protect. */
    public boolean needsGuards(Expr expr) {
        return isConnective(expr) && expr.children().stream().skip(1).anyMatch(this::mayFail);
    }

    protected static boolean isConnective(Expr expr) {
        return expr instanceof Expr.Call call && (call.is(Operator.AND) || call.is(Operator.OR));
    }

    /** A joined subquery runs wherever it stands, so nothing can protect it. */
    private boolean mayFail(Expr expr) {
        return !Traits.isHarmless(expr)
                && !Traits.isHarmless(
                        expr.rewrite(node -> expressions.needsJoin(node) ? Expr.Literal.nullOf(node.type()) : node));
    }

    /** A condition for which NULL is as good as FALSE. */
    public String test(Expr condition) {
        if (!(condition instanceof Expr.Call call && isConnective(call))) {
            List<String> parts =
                    Comparisons.forFilter(condition).map(expressions::sql).toList();
            return parts.size() == 1 ? parts.get(0) : "(" + all(parts) + ")";
        }
        boolean every = call.is(Operator.AND);
        List<Expr> parts = shortened(call.arguments(), every, true);
        List<String> operands = parts.stream().map(this::test).toList();
        return needsGuards(every ? Conditions.all(parts) : Conditions.any(parts))
                ? inTurn(operands, every)
                : "(" + String.join(every ? " AND " : " OR ", operands) + ")";
    }

    private static String all(List<String> tests) {
        return tests.isEmpty() ? "true" : String.join(" AND ", tests);
    }

    /** Whether every test holds, or any, trying each only if it must. */
    private static String inTurn(List<String> tests, boolean every) {
        String last = tests.get(tests.size() - 1);
        return tests.size() == 1
                ? last
                : tests.subList(0, tests.size() - 1).stream()
                        .map(test -> " WHEN " + test + (every ? " IS NOT TRUE THEN false" : " THEN true"))
                        .collect(Collectors.joining("", "CASE", " ELSE " + last + " END"));
    }

    /** Applies a step's condition. The optimizer may have moved the guards of its parts down into the step's inputs. */
    public SelectBuilder filter(SelectBuilder rows, Expr condition, Rel step) {
        if (condition.equals(Expr.Literal.TRUE)) {
            return rows;
        }
        rows.readable();
        boolean joins = scope.isInSubquery() || joins(step);
        List<String> early = new ArrayList<>();
        List<String> late = new ArrayList<>();
        List<String> guards = new ArrayList<>();
        for (Expr part : conjuncts(condition)) {
            String sql = whole(part);
            boolean waits = isMovable(sql, step)
                    && mayFail(part)
                    && !(joins && isJoinKey(part))
                    && (!early.isEmpty() || step.inputs().stream().anyMatch(ConditionSql::filters));
            (waits ? late : early).add(sql);
            if (!waits && !Traits.isVolatile(part) && !Traits.hasSubquery(part)) {
                guards.add(sql);
            }
        }
        rows.where(all(early));
        return late.isEmpty() ? rows : filterLast(rows, all(guards), inTurn(late, true));
    }

    /** An outer join's condition. All of it but the keys is worked out as a value. */
    String on(Expr condition) {
        List<Expr> parts = conjuncts(condition);
        boolean guards = parts.stream().anyMatch(part -> !isJoinKey(part) && mayFail(part));
        List<String> early = new ArrayList<>();
        List<String> late = new ArrayList<>();
        for (Expr part : parts) {
            (guards && !isJoinKey(part) && !part.contains(expressions::needsJoin) ? late : early).add(test(part));
        }
        return late.isEmpty() ? all(early) : all(early) + " AND " + last(inTurn(late, true));
    }

    /** With the join keys that all the branches of an OR share, which the engine would not find among their guards. */
    private List<Expr> conjuncts(Expr condition) {
        List<Expr> parts = new ArrayList<>();
        for (Expr part : shortened(Conditions.conjuncts(condition), true, false)) {
            if (part instanceof Expr.Call call && call.is(Operator.OR) && part.contains(this::needsGuards)) {
                Set<Expr> shared = new LinkedHashSet<>(Conditions.conjuncts(call.argument(0)));
                call.arguments().forEach(branch -> shared.retainAll(Set.copyOf(Conditions.conjuncts(branch))));
                shared.stream().filter(ConditionSql::isJoinKey).forEach(parts::add);
            }
            parts.add(part);
        }
        return parts;
    }

    /** Whether it compares some columns with others, so that a join might hash or sort on it. */
    private static boolean isJoinKey(Expr part) {
        if (!(part instanceof Expr.Call call)) {
            return false;
        }
        if (call.is(Operator.NOT)) {
            return isJoinKey(call.argument(0));
        }
        if (!JOIN_TESTS.contains(call.function()) || Traits.isVolatile(call)) {
            return false;
        }
        Set<PlanColumn> left = Traits.columnsOf(call.argument(0));
        Set<PlanColumn> right = Traits.columnsOf(call.argument(1));
        return !left.isEmpty() && !right.isEmpty() && Collections.disjoint(left, right);
    }

    /** Whether a condition on the step's rows could become part of a join below it. */
    private static boolean joins(Rel step) {
        return step instanceof Rel.Join
                || (!(step instanceof Rel.Aggregate || step instanceof Rel.Window)
                        && step.inputs().stream().anyMatch(ConditionSql::joins));
    }

    private static boolean filters(Rel step) {
        return step instanceof Rel.Filter
                || step instanceof Rel.Shared
                || (step instanceof Scan scan && !scan.filters().isEmpty())
                || step.inputs().stream().anyMatch(ConditionSql::filters);
    }
}
