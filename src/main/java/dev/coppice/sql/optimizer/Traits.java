package dev.coppice.sql.optimizer;

import dev.coppice.metadata.Layout;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** These tests tell whether an expression may be moved. Every answer errs towards leaving it where it is. */
public final class Traits {
    private Traits() {}

    /** Whether it may be computed for rows that would not have reached it: it cannot fail, and reads nothing more. */
    public static boolean isHarmless(Expr expression) {
        return !expression.contains(node -> mayFail(node) || Functions.isVolatile(node));
    }

    public static boolean isVolatile(Expr expression) {
        return expression.contains(node -> Functions.isVolatile(node)
                || (node instanceof Expr.Subquery subquery
                        && subquery.plan().nodes().stream()
                                .flatMap(inner -> inner.expressions().stream())
                                .anyMatch(inner -> inner.contains(Functions::isVolatile))));
    }

    public static boolean hasSubquery(Expr expression) {
        return expression.contains(Expr.Subquery.class::isInstance);
    }

    private static boolean mayFail(Expr node) {
        if (node instanceof Expr.Cast cast) {
            return !cast.safe() && !alwaysConverts(cast.operand().type(), cast.type());
        }
        if (!(node instanceof Expr.Call call)) {
            return node instanceof Expr.Subquery;
        }
        if (call.is(Operator.LIKE)) {
            return !(call.argument(1) instanceof Literal pattern
                    && pattern.value() instanceof String text
                    && !text.endsWith("\\"));
        }
        return !(call.safe() || staysInCalendar(call) || Functions.is(call, Trait.NEVER_FAILS));
    }

    /** Adding to a time can leave the years 1 to 9999, and so can a time zone or the start of a week. */
    private static boolean staysInCalendar(Expr.Call call) {
        if (!isCalendar(call) || !Layout.canPartitionByTime(call.argument(0).type())) {
            return false;
        }
        int count = call.arguments().size();
        if (Functions.is(call, Transform.TRUNCATE_TO_PART)) {
            return count == 2
                    && call.argument(1) instanceof Literal part
                    && !String.valueOf(part.value()).matches(".*WEEK.*|ISOYEAR");
        }
        return count == 1
                || Functions.is(call, Transform.COUNT_PARTS)
                || (count == 2 && Functions.is(call, Transform.EXTRACT_PART));
    }

    private static boolean alwaysConverts(Type from, Type to) {
        return (Layout.canPartitionByTime(from) && (Layout.canPartitionByTime(to) || to == ScalarType.STRING))
                || (from == ScalarType.INT64 && to instanceof ScalarType scalar && scalar.isNumber());
    }

    /**
     * A harmless condition that agrees with this one wherever this one does not fail, if calendar functions are all
     * that could. It can go ahead to prune, while the condition itself stays to raise its errors.
     */
    public static Optional<Expr> harmlessCopy(Expr condition) {
        Expr copy = condition.rewrite(
                node -> node instanceof Expr.Call call && (isCalendar(call) || parsesSuffix(call)) && mayFail(call)
                        ? new Expr.Call(call.function(), call.arguments(), call.type(), true)
                        : node);
        return isHarmless(copy) ? Optional.of(copy) : Optional.empty();
    }

    /** Once it reaches a wildcard's tables, such a call is a constant that decides whether each is read. */
    private static boolean parsesSuffix(Expr.Call call) {
        return Functions.is(call, Trait.PARSES_TEXT)
                && columnsOf(call).stream().allMatch(column -> column.name().equalsIgnoreCase("_TABLE_SUFFIX"));
    }

    private static boolean isCalendar(Expr.Call call) {
        return Functions.transformOf(call).filter(Transform::isCalendar).isPresent()
                && call.arguments().stream().anyMatch(argument -> Layout.canPartitionByTime(argument.type()));
    }

    /** Whether the condition cannot be TRUE when all these columns are NULL. */
    static boolean rejectsNulls(Expr condition, Set<PlanColumn> columns) {
        if (!(condition instanceof Expr.Call call) || Operator.of(call).isEmpty()) {
            return isNullWith(condition, columns);
        }
        return switch (Operator.of(call).orElseThrow()) {
            case AND -> call.arguments().stream().anyMatch(part -> rejectsNulls(part, columns));
            case OR -> call.arguments().stream().allMatch(part -> rejectsNulls(part, columns));
            case IN_ARRAY, IS_TRUE, IS_FALSE -> isNullWith(call.argument(0), columns);
            case NOT ->
                call.argument(0) instanceof Expr.Call inner && inner.is(Operator.IS_NULL)
                        ? isNullWith(inner.argument(0), columns)
                        : isNullWith(call.argument(0), columns);
            default -> isNullWith(call, columns);
        };
    }

    private static boolean isNullWith(Expr value, Set<PlanColumn> columns) {
        if (value instanceof Expr.Call call) {
            if (call.is(Operator.BETWEEN) || call.is(Operator.IN)) {
                return isNullWith(call.argument(0), columns);
            }
            return (Functions.is(call, Trait.STRICT) || isCalendar(call))
                    && call.arguments().stream().anyMatch(argument -> isNullWith(argument, columns));
        }
        if (value instanceof Expr.Cast || value instanceof Expr.Field) {
            return isNullWith(value.children().get(0), columns);
        }
        return value instanceof PlanColumn column && columns.contains(column);
    }

    /** Whether equal values of the type are the same value. The two zeros are equal, and so are 1 DAY and 24 HOUR. */
    public static boolean equalMeansSame(Type type) {
        return type.isOrderable() && type != ScalarType.FLOAT64 && type != ScalarType.INTERVAL;
    }

    /** The columns that it reads, inside subqueries too. */
    public static Set<PlanColumn> columnsOf(Expr expression) {
        Set<PlanColumn> columns = new LinkedHashSet<>();
        collectColumns(expression, columns);
        return columns;
    }

    private static void collectColumns(Expr expression, Set<PlanColumn> columns) {
        if (expression instanceof PlanColumn column) {
            columns.add(column);
        } else if (expression instanceof Expr.Subquery subquery) {
            collectColumns(subquery.plan(), columns);
        }
        expression.children().forEach(child -> collectColumns(child, columns));
    }

    private static void collectColumns(Rel plan, Set<PlanColumn> columns) {
        plan.expressions().forEach(expression -> collectColumns(expression, columns));
        plan.inputs().forEach(input -> collectColumns(input, columns));
    }
}
