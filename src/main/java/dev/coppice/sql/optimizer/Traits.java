package dev.coppice.sql.optimizer;

import dev.coppice.metadata.Layout;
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
import java.util.regex.Pattern;

/** What must be known of an expression before it is moved. Every answer errs towards leaving it where it is. */
public final class Traits {
    private static final Set<String> COMPARISONS = Set.of(
            "$EQUAL", "$NOT_EQUAL", "$LESS", "$LESS_OR_EQUAL", "$GREATER", "$GREATER_OR_EQUAL", "$LIKE", "STARTS_WITH");
    private static final Pattern NEVER_FAILS = Pattern.compile("\\$(AND|OR|NOT|IS_\\w+|BETWEEN|IN|IN_ARRAY)"
            + "|IFNULL|COALESCE|NULLIF|IS_NAN|ENDS_WITH|LOWER|UPPER|LENGTH|UNIX_(DATE|SECONDS|MILLIS|MICROS)");
    private static final Pattern CALENDAR = Pattern.compile(
            "\\$EXTRACT|(FORMAT_)?(DATE|DATETIME|TIMESTAMP)|(DATE|DATETIME|TIMESTAMP)_(TRUNC|ADD|SUB|DIFF)");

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
        return !(call.safe()
                || staysInCalendar(call)
                || COMPARISONS.contains(call.function())
                || NEVER_FAILS.matcher(call.function()).matches());
    }

    /** Adding to a time can leave the years 1 to 9999, and so can a time zone or the start of a week. */
    private static boolean staysInCalendar(Expr.Call call) {
        if (!isCalendar(call) || !Layout.canPartitionByTime(call.argument(0).type())) {
            return false;
        }
        int count = call.arguments().size();
        if (call.function().endsWith("_TRUNC")) {
            return count == 2
                    && call.argument(1) instanceof Literal part
                    && !String.valueOf(part.value()).matches(".*WEEK.*|ISOYEAR");
        }
        return count == 1 || call.function().endsWith("_DIFF") || (count == 2 && call.is(Operator.EXTRACT));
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
        return call.function().startsWith("PARSE_")
                && columnsOf(call).stream().allMatch(column -> column.name().equalsIgnoreCase("_TABLE_SUFFIX"));
    }

    private static boolean isCalendar(Expr.Call call) {
        return CALENDAR.matcher(call.function()).matches()
                && call.arguments().stream().anyMatch(argument -> Layout.canPartitionByTime(argument.type()));
    }

    /** Whether the condition cannot be TRUE when all these columns are NULL. */
    static boolean rejectsNulls(Expr condition, Set<PlanColumn> columns) {
        if (!(condition instanceof Expr.Call call)) {
            return isNullWith(condition, columns);
        }
        return switch (call.function()) {
            case "$AND" -> call.arguments().stream().anyMatch(part -> rejectsNulls(part, columns));
            case "$OR" -> call.arguments().stream().allMatch(part -> rejectsNulls(part, columns));
            case "$IN_ARRAY", "$IS_TRUE", "$IS_FALSE" -> isNullWith(call.argument(0), columns);
            case "$NOT" ->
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
            return (COMPARISONS.contains(call.function()) || isCalendar(call))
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
