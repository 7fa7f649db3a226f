package dev.coppice.pruning.explain;

import dev.coppice.common.Names;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.Transform;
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
    private static final Map<Operator, String> INFIX = Map.ofEntries(
            Map.entry(Operator.AND, "AND"),
            Map.entry(Operator.OR, "OR"),
            Map.entry(Operator.EQUAL, "="),
            Map.entry(Operator.NOT_EQUAL, "<>"),
            Map.entry(Operator.LESS, "<"),
            Map.entry(Operator.LESS_OR_EQUAL, "<="),
            Map.entry(Operator.GREATER, ">"),
            Map.entry(Operator.GREATER_OR_EQUAL, ">="),
            Map.entry(Operator.IS_DISTINCT_FROM, "IS DISTINCT FROM"),
            Map.entry(Operator.LIKE, "LIKE"),
            Map.entry(Operator.ADD, "+"),
            Map.entry(Operator.SUBTRACT, "-"),
            Map.entry(Operator.MULTIPLY, "*"),
            Map.entry(Operator.DIVIDE, "/"),
            Map.entry(Operator.CONCATENATE, "||"),
            Map.entry(Operator.BIT_AND, "&"),
            Map.entry(Operator.BIT_OR, "|"));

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
            return Operator.of(call).map(operator -> operation(operator, call)).orElseGet(() -> call(call));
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
        return (call.safe() ? "SAFE." : "") + call.function().replace("$", "") + "(" + arguments(call) + ")";
    }

    private static String operation(Operator operator, Expr.Call call) {
        List<Expr> arguments = call.arguments();
        if (INFIX.containsKey(operator)) {
            return arguments.stream()
                    .map(each -> call.is(Operator.AND) || call.is(Operator.OR) ? part(each) : operand(each))
                    .collect(Collectors.joining(" " + INFIX.get(operator) + " "));
        }
        String first = arguments.isEmpty() ? "" : operand(arguments.get(0));
        return switch (operator) {
            case NOT -> "NOT " + first;
            case NEGATE -> "-" + first;
            case IS_NULL, IS_TRUE, IS_FALSE -> first + " " + operator.name().replace('_', ' ');
            case BETWEEN -> first + " BETWEEN " + operand(call.argument(1)) + " AND " + operand(call.argument(2));
            case IN -> first + " IN (" + list(arguments.subList(1, arguments.size())) + ")";
            case IN_ARRAY -> first + " IN UNNEST(" + of(call.argument(1)) + ")";
            case EXTRACT ->
                "EXTRACT(" + keyword(call.argument(1)) + " FROM " + first
                        + (arguments.size() > 2 ? " AT TIME ZONE " + of(call.argument(2)) : "") + ")";
            default -> call(call);
        };
    }

    private static String arguments(Expr.Call call) {
        if (Functions.is(call, Transform.ADD_PARTS) || Functions.is(call, Transform.SUBTRACT_PARTS)) {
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
