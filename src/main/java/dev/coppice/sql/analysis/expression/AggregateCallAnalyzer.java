package dev.coppice.sql.analysis.expression;

import dev.coppice.sql.analysis.scope.CallList;
import dev.coppice.sql.analysis.scope.Clause;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.analysis.scope.SelectWindows;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionCallContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ModifiersContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.sql.plan.WindowCall;
import dev.coppice.type.ScalarType;
import java.util.List;

/** Analyzes calls of aggregate and analytic functions. Each becomes a column, which a step of its SELECT computes. */
public final class AggregateCallAnalyzer {
    public static final String GROUPING = "GROUPING";

    private AggregateCallAnalyzer() {}

    static Operand analyze(SqlFunction function, boolean safe, FunctionCallContext node, Scope scope) {
        checkModifiers(function, node);

        if (node.OVER() != null) {
            SelectWindows windows = scope.clause().windowsForCall();
            Scope inside = scope.withClause(scope.clause().insideWindow());
            WindowCall call = WindowAnalyzer.over(
                    function, call(function, safe, node, inside), node, windows.resolve(node.window()), inside);
            return Operand.of(windows.calls()
                    .add(
                            call.call().column().type(),
                            column -> new WindowCall(
                                    into(column, call.call()), call.partitionBy(), call.orderBy(), call.frame()),
                            node));
        }
        if (function.kind() == SqlFunction.Kind.ANALYTIC) {
            throw Syntax.error(
                    node, "Analytic function " + function.name() + " cannot be called without an OVER clause");
        }
        CallList<AggregateCall> aggregates = scope.clause().aggregatesFor(function.name());
        AggregateCall call = call(function, safe, node, scope.withClause(Clause.AGGREGATE_ARGUMENT))
                .mapExpressions(expr -> ValueBindings.apart(expr, scope.analysis()));
        return Operand.of(aggregates.add(call.column().type(), column -> into(column, call), node));
    }

    /** Its argument is matched with a key later, by {@code GroupingKeys}. */
    static Operand grouping(FunctionCallContext node, Scope scope) {
        CallList<AggregateCall> aggregates = scope.clause().aggregatesFor(GROUPING);
        if (node.argument().size() != 1 || node.OVER() != null || node.DISTINCT() != null) {
            throw Syntax.error(node, "GROUPING can only have a single expression argument.");
        }
        Expr key = ExpressionAnalyzer.analyze(
                        FunctionCallAnalyzer.expressionOf(node.argument(0)),
                        scope.withClause(Clause.AGGREGATE_ARGUMENT))
                .expr();
        return Operand.of(aggregates.add(ScalarType.INT64, column -> AggregateCall.of(column, GROUPING, key), node));
    }

    /** The same call, with its result in another column. */
    private static AggregateCall into(PlanColumn column, AggregateCall call) {
        return changed(call, column, call.arguments(), call.nulls());
    }

    public static AggregateCall changed(
            AggregateCall call, PlanColumn column, List<Expr> arguments, AggregateCall.Nulls nulls) {
        return new AggregateCall(
                column,
                call.function(),
                arguments,
                call.distinct(),
                nulls,
                call.having(),
                call.order(),
                call.limit(),
                call.safe());
    }

    private static AggregateCall call(SqlFunction function, boolean safe, FunctionCallContext node, Scope scope) {
        List<Operand> operands = FunctionCallAnalyzer.arguments(function, node, scope);
        SqlFunction.Resolved resolved = function.resolve(operands);
        ModifiersContext modifiers = node.modifiers();
        List<SortKey> order =
                modifiers.orderBy() == null ? List.of() : OrderByAnalyzer.keys(modifiers.orderBy(), scope);
        if (node.DISTINCT() != null) {
            checkDistinct(operands, order, node);
        }
        AggregateCall.Nulls nulls = modifiers.nulls == null
                ? AggregateCall.Nulls.DEFAULT
                : modifiers.IGNORE() != null ? AggregateCall.Nulls.IGNORE : AggregateCall.Nulls.RESPECT;
        return new AggregateCall(
                PlanColumn.fresh("", resolved.type()),
                function.name(),
                resolved.arguments(),
                node.DISTINCT() != null,
                nulls,
                modifiers.extreme == null ? null : extreme(modifiers, scope),
                order,
                modifiers.limit() == null ? null : LiteralAnalyzer.count(modifiers.limit().count, scope, "LIMIT"),
                safe);
    }

    private static SortKey extreme(ModifiersContext node, Scope scope) {
        Expr value = ExpressionAnalyzer.analyze(node.expression(), scope).expr();
        if (!value.type().isOrderable()) {
            throw Syntax.error(
                    node.expression(),
                    "HAVING modifier does not support expressions of type "
                            + value.type().sql());
        }
        return node.MAX() != null ? SortKey.descending(value) : SortKey.ascending(value);
    }

    private static void checkDistinct(List<Operand> operands, List<SortKey> order, FunctionCallContext node) {
        if (operands.isEmpty()) {
            throw Syntax.error(node, "COUNT(*) cannot be used with DISTINCT");
        }
        Operand value = operands.get(0);
        if (!TypeResolver.isGroupable(value.type())) {
            throw Syntax.error(
                    node,
                    "Aggregate functions with DISTINCT cannot be used with arguments of type "
                            + TypeResolver.kind(value.type()));
        }
        if (order.stream().anyMatch(key -> !key.value().equals(value.expr()))) {
            throw Syntax.error(
                    node.modifiers().orderBy(),
                    "An aggregate function that has both DISTINCT and ORDER BY "
                            + "arguments can only ORDER BY expressions that are arguments to the function");
        }
    }

    private static void checkModifiers(SqlFunction function, FunctionCallContext node) {
        ModifiersContext modifiers = node.modifiers();
        boolean isCount = function.name().equals("COUNT");
        if (node.STAR() != null && !isCount) {
            throw FunctionCallAnalyzer.starOutsideCount(node);
        }
        if (isCount && node.STAR() == null && node.argument(0) == null) {
            throw Syntax.error(node, "No matching signature for aggregate function COUNT with no arguments");
        }
        boolean over = node.OVER() != null;
        boolean ordered = function.is(Trait.ALLOWS_ORDER_AND_LIMIT) && !over;
        allow(node.DISTINCT() == null || function.is(Trait.ALLOWS_DISTINCT), "DISTINCT in arguments", function, node);
        allow(
                modifiers.nulls == null || function.is(Trait.ALLOWS_NULL_HANDLING),
                "IGNORE NULLS and RESPECT NULLS",
                function,
                node);
        allow(modifiers.extreme == null || !over, "HAVING MAX and HAVING MIN", function, node);
        allow(modifiers.orderBy() == null || ordered, "ORDER BY in arguments", function, node);
        allow(modifiers.limit() == null || ordered, "LIMIT in arguments", function, node);
        allow(modifiers.limit() == null || modifiers.limit().skip == null, "OFFSET in arguments", function, node);
        allow(!over || !function.is(Trait.NO_OVER), "an OVER clause", function, node);
    }

    private static void allow(boolean allowed, String modifier, SqlFunction function, FunctionCallContext node) {
        if (!allowed) {
            String kind = node.OVER() != null && !function.is(Trait.NO_OVER) ? "Analytic" : "Aggregate";
            throw Syntax.error(node, kind + " function " + function.name() + " does not support " + modifier);
        }
    }
}
