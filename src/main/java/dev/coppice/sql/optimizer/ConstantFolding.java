package dev.coppice.sql.optimizer;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.Bytes;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Constant folding replaces the constant parts of conditions by their values, in Java or else in one call of the
 * evaluator. A constant that fails stays as it is, since it may be in a branch that no row takes.
 */
public final class ConstantFolding {
    /** A larger array or string is cheaper to compute again than to write into the plan. */
    private static final int MAX_VALUE_SIZE = 10_000;

    private static final int MAX_SIZE_IN_ALL = 500_000;

    private final ConstantEvaluator evaluator;
    private final Map<Expr, Expr> values = new HashMap<>();

    public ConstantFolding(ConstantEvaluator evaluator) {
        this.evaluator = evaluator;
    }

    Rel fold(Rel plan) {
        learn(plan.nodes().stream()
                .filter(ConstantFolding::holdsConditions)
                .flatMap(node -> node.expressions().stream())
                .toList());
        return plan.rewrite(node -> holdsConditions(node) ? node.map(UnaryOperator.identity(), this::replace) : node);
    }

    /** The same for conditions outside a plan. */
    public List<Expr> fold(List<Expr> conditions) {
        learn(conditions);
        return conditions.stream().map(this::replace).toList();
    }

    private static boolean holdsConditions(Rel node) {
        return node instanceof Scan || node instanceof Rel.Filter || node instanceof Rel.Join;
    }

    private void learn(List<Expr> conditions) {
        Set<Expr> wanted = new LinkedHashSet<>();
        for (Expr condition : conditions) {
            mapConstants(condition, constant -> {
                if (!values.containsKey(constant)) {
                    JavaConstants.evaluate(constant)
                            .ifPresentOrElse(value -> remember(constant, value), () -> wanted.add(constant));
                }
                return constant;
            });
        }
        if (!wanted.isEmpty()) {
            evaluate(List.copyOf(wanted));
        }
    }

    private void evaluate(List<Expr> constants) {
        try {
            List<Literal> results = evaluator.evaluate(constants);
            for (int i = 0; i < constants.size(); i++) {
                remember(constants.get(i), results.get(i));
            }
        } catch (CoppiceException e) {
            if (e.reason() == Reason.STOPPED || e.reason() == Reason.TIMEOUT) {
                throw e;
            }
            if (constants.size() == 1) {
                values.put(constants.get(0), constants.get(0));
            } else {
                Lists.partition(constants, (constants.size() + 1) / 2).forEach(this::evaluate);
            }
        }
    }

    private void remember(Expr constant, Literal value) {
        values.put(constant, isSmall(value.value()) ? value : constant);
    }

    private static boolean isSmall(@Nullable Object value) {
        return value instanceof List<?> list
                ? list.size() <= MAX_VALUE_SIZE && sizeOf(list) <= MAX_SIZE_IN_ALL
                : sizeOf(value) <= MAX_VALUE_SIZE;
    }

    /** In characters, bytes and other values. */
    static long sizeOf(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().mapToLong(part -> 1 + sizeOf(part)).sum();
        }
        return value instanceof String text ? text.length() : value instanceof Bytes bytes ? bytes.length() : 1;
    }

    private Expr replace(Expr condition) {
        return mapConstants(condition, constant -> values.getOrDefault(constant, constant))
                .rewrite(ConstantFolding::simplify);
    }

    /** Changes each largest constant that is not a literal already. */
    private static Expr mapConstants(Expr expression, UnaryOperator<Expr> change) {
        Set<Expr> varying = Sets.newIdentityHashSet();
        markVarying(expression, varying);
        return mapConstants(expression, varying, change);
    }

    private static Expr mapConstants(Expr expression, Set<Expr> varying, UnaryOperator<Expr> change) {
        if (varying.contains(expression)) {
            return expression.mapChildren(child -> mapConstants(child, varying, change));
        }
        boolean spelledOut = expression instanceof Literal
                || (expression instanceof Expr.MakeArray array
                        && array.elements().stream().allMatch(Literal.class::isInstance));
        return spelledOut ? expression : change.apply(expression);
    }

    private static boolean markVarying(Expr node, Set<Expr> varying) {
        boolean varies = node instanceof PlanColumn || node instanceof Expr.Subquery || Functions.isVolatile(node);
        for (Expr child : node.children()) {
            varies |= markVarying(child, varying);
        }
        if (varies) {
            varying.add(node);
        }
        return varies;
    }

    /** Takes TRUE and FALSE out of AND and OR, as in {@code @day IS NULL OR day = @day}. */
    private static Expr simplify(Expr node) {
        if (!(node instanceof Expr.Call call) || !(call.is(Operator.AND) || call.is(Operator.OR))) {
            return node;
        }
        boolean every = call.is(Operator.AND);
        Literal decisive = every ? Literal.FALSE : Literal.TRUE;
        Literal neutral = every ? Literal.TRUE : Literal.FALSE;
        if (call.arguments().contains(decisive)) {
            return decisive;
        }
        List<Expr> rest =
                call.arguments().stream().filter(part -> !part.equals(neutral)).toList();
        return every ? Conditions.all(rest) : Conditions.any(rest);
    }
}
