package dev.coppice.pruning.explain;

import dev.coppice.common.Names;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.ArrayType;
import dev.coppice.type.StructType;
import dev.coppice.type.Values;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A plan's expression as people would write it. It is for reading: a subquery and a long list are cut short. */
final class ExpressionText {
    private static final int MAX_MEMBERS = 5;
    private static final Map<String, String> INFIX = Map.ofEntries(
            Map.entry("$AND", "AND"),
            Map.entry("$OR", "OR"),
            Map.entry("$EQUAL", "="),
            Map.entry("$NOT_EQUAL", "<>"),
            Map.entry("$LESS", "<"),
            Map.entry("$LESS_OR_EQUAL", "<="),
            Map.entry("$GREATER", ">"),
            Map.entry("$GREATER_OR_EQUAL", ">="),
            Map.entry("$IS_DISTINCT_FROM", "IS DISTINCT FROM"),
            Map.entry("$LIKE", "LIKE"),
            Map.entry("$ADD", "+"),
            Map.entry("$SUBTRACT", "-"),
            Map.entry("$MULTIPLY", "*"),
            Map.entry("$DIVIDE", "/"),
            Map.entry("$CONCATENATE", "||"),
            Map.entry("$BIT_AND", "&"),
            Map.entry("$BIT_OR", "|"));

    private ExpressionText() {}

    static String of(Expr expression) {
        if (expression instanceof PlanColumn column) {
            return Names.quoteIfNeeded(column.name());
        }
        if (expression instanceof Literal literal) {
            return literal.type() instanceof ArrayType array && literal.value() != null
                    ? "["
                            + list(Values.parts(literal.value()).stream()
                                    .map(each -> new Literal(array.element(), each))
                                    .toList())
                            + "]"
                    : DomainText.literal(literal.type(), literal.value());
        }
        if (expression instanceof Expr.Call call) {
            return call(call);
        }
        if (expression instanceof Expr.Cast cast) {
            return (cast.safe() ? "SAFE_CAST(" : "CAST(") + of(cast.operand()) + " AS "
                    + cast.type().sql() + ")";
        }
        if (expression instanceof Expr.Field field) {
            return of(field.struct()) + "."
                    + ((StructType) field.struct().type())
                            .fields()
                            .get(field.index())
                            .name();
        }
        if (expression instanceof Expr.Subquery subquery) {
            return subquery.operand() != null
                    ? operand(subquery.operand()) + " IN (SELECT …)"
                    : (subquery.kind() == Expr.Subquery.Kind.SCALAR ? "" : subquery.kind()) + "(SELECT …)";
        }
        if (expression instanceof Expr.Case) {
            return "CASE … END";
        }
        return (expression instanceof Expr.MakeArray ? "[%s]" : "(%s)").formatted(list(expression.children()));
    }

    private static String call(Expr.Call call) {
        List<Expr> arguments = call.arguments();
        String function = call.function();
        if (INFIX.containsKey(function)) {
            return arguments.stream()
                    .map(each -> call.is(Operator.AND) || call.is(Operator.OR) ? part(each) : operand(each))
                    .collect(Collectors.joining(" " + INFIX.get(function) + " "));
        }
        String first = arguments.isEmpty() ? "" : operand(arguments.get(0));
        return switch (function) {
            case "$NOT" -> "NOT " + first;
            case "$NEGATE" -> "-" + first;
            case "$IS_NULL", "$IS_TRUE", "$IS_FALSE" -> first + " IS " + function.substring("$IS_".length());
            case "$BETWEEN" -> first + " BETWEEN " + operand(call.argument(1)) + " AND " + operand(call.argument(2));
            case "$IN" -> first + " IN (" + list(arguments.subList(1, arguments.size())) + ")";
            case "$IN_ARRAY" -> first + " IN UNNEST(" + of(call.argument(1)) + ")";
            case "$EXTRACT" ->
                "EXTRACT(" + keyword(call.argument(1)) + " FROM " + first
                        + (arguments.size() > 2 ? " AT TIME ZONE " + of(call.argument(2)) : "") + ")";
            default -> (call.safe() ? "SAFE." : "") + function.replace("$", "") + "(" + arguments(call) + ")";
        };
    }

    private static String arguments(Expr.Call call) {
        if (call.function().matches("(DATE|TIME).*_(ADD|SUB)")
                && call.arguments().size() == 3) {
            return of(call.argument(0)) + ", INTERVAL " + of(call.argument(1)) + " " + keyword(call.argument(2));
        }
        SqlFunction function = Functions.get(call.function());
        return IntStream.range(0, call.arguments().size())
                .mapToObj(i -> function.takesKeywordAt(i) ? keyword(call.argument(i)) : of(call.argument(i)))
                .collect(Collectors.joining(", "));
    }

    private static String keyword(Expr argument) {
        return argument instanceof Literal literal ? String.valueOf(literal.value()) : of(argument);
    }

    private static String part(Expr part) {
        return part instanceof Expr.Call call && (call.is(Operator.AND) || call.is(Operator.OR))
                ? "(" + of(part) + ")"
                : of(part);
    }

    private static String operand(Expr operand) {
        boolean bindsLoosely =
                operand instanceof Expr.Call call && call.function().startsWith("$") && !call.is(Operator.EXTRACT);
        return bindsLoosely ? "(" + of(operand) + ")" : of(operand);
    }

    private static String list(List<? extends Expr> members) {
        String shown =
                members.stream().limit(MAX_MEMBERS).map(ExpressionText::of).collect(Collectors.joining(", "));
        return members.size() > MAX_MEMBERS ? shown + ", and " + (members.size() - MAX_MEMBERS) + " more" : shown;
    }
}
