package dev.coppice.sql.analysis.expression;

import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.analysis.scope.SelectWindows.Specification;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FrameBoundContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FrameContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionCallContext;
import dev.coppice.sql.grammar.GoogleSqlParser.OperandContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.sql.plan.WindowCall;
import dev.coppice.sql.plan.WindowCall.Bound;
import dev.coppice.sql.plan.WindowCall.Edge;
import dev.coppice.sql.plan.WindowCall.Frame;
import dev.coppice.type.ScalarType;
import java.util.List;

/** Analyzes the OVER clause of an analytic call: its partitioning, its order and its frame. */
final class WindowAnalyzer {
    private WindowAnalyzer() {}

    static WindowCall over(
            SqlFunction function, AggregateCall call, FunctionCallContext node, Specification window, Scope scope) {
        check(function, window, node);
        List<Expr> partitionBy = window.partitionBy().stream()
                .map(key -> partitionKey(key, scope))
                .toList();
        List<SortKey> orderBy = window.orderBy() == null ? List.of() : OrderByAnalyzer.keys(window.orderBy(), scope);
        Frame frame = window.frame() == null ? null : frame(window.frame(), orderBy, scope);
        return new WindowCall(call, partitionBy, orderBy, frame)
                .mapExpressions(expr -> ValueBindings.apart(expr, scope.analysis()));
    }

    private static void check(SqlFunction function, Specification window, FunctionCallContext node) {
        String subject = "analytic function " + function.name();
        if (window.orderBy() == null && function.is(Trait.REQUIRES_WINDOW_ORDER)) {
            throw Syntax.error(node.window(), "Window ORDER BY is required for " + subject);
        }
        if (window.orderBy() != null && function.is(Trait.NO_WINDOW_ORDER)) {
            throw Syntax.error(window.orderBy(), "Window ORDER BY is not allowed for " + subject);
        }
        if (window.frame() != null && function.is(Trait.NO_WINDOW_FRAME)) {
            throw Syntax.error(window.frame(), "Window framing clause is not allowed for " + subject);
        }
        if (window.orderBy() != null && node.DISTINCT() != null) {
            throw Syntax.error(window.orderBy(), "Window ORDER BY is not allowed if DISTINCT is specified");
        }
    }

    private static Expr partitionKey(ExpressionContext node, Scope scope) {
        Expr key = ExpressionAnalyzer.analyze(node, scope).expr();
        if (!TypeResolver.isGroupable(key.type()) || key.type() == ScalarType.FLOAT64) {
            throw Syntax.error(
                    node, "Partitioning by expressions of type " + TypeResolver.kind(key.type()) + " is not allowed");
        }
        return key;
    }

    private static Frame frame(FrameContext node, List<SortKey> orderBy, Scope scope) {
        Bound start = bound(node.frameBound(0), node, orderBy, scope);
        Bound end = node.BETWEEN() == null
                ? new Bound(Edge.CURRENT_ROW, null)
                : bound(node.frameBound(1), node, orderBy, scope);
        if (start.edge() == Edge.UNBOUNDED_FOLLOWING
                || end.edge() == Edge.UNBOUNDED_PRECEDING
                || start.edge().compareTo(end.edge()) > 0) {
            throw Syntax.error(
                    node,
                    "Starting window framing expression cannot be " + words(start.edge())
                            + " when the ending window framing expression is " + words(end.edge()));
        }
        return new Frame(node.ROWS() != null, start, end);
    }

    private static String words(Edge edge) {
        return edge.name().replace('_', ' ');
    }

    private static Bound bound(FrameBoundContext node, FrameContext frame, List<SortKey> orderBy, Scope scope) {
        boolean preceding = node.PRECEDING() != null;
        if (node.CURRENT() != null) {
            return new Bound(Edge.CURRENT_ROW, null);
        }
        if (node.UNBOUNDED() != null) {
            return new Bound(preceding ? Edge.UNBOUNDED_PRECEDING : Edge.UNBOUNDED_FOLLOWING, null);
        }
        ScalarType type = frame.ROWS() != null ? ScalarType.INT64 : rangeType(frame, orderBy);
        return new Bound(preceding ? Edge.PRECEDING : Edge.FOLLOWING, offset(node.operand(), type, scope));
    }

    private static ScalarType rangeType(FrameContext node, List<SortKey> orderBy) {
        if (orderBy.size() != 1) {
            throw Syntax.error(
                    node,
                    "A RANGE-based window with OFFSET PRECEDING or OFFSET FOLLOWING boundaries must have exactly one ORDER BY key");
        }
        if (!(orderBy.get(0).value().type() instanceof ScalarType type && type.isNumber())) {
            throw Syntax.error(
                    node,
                    "ORDER BY key must be numeric in a RANGE-based window with OFFSET PRECEDING or "
                            + "OFFSET FOLLOWING boundaries, but has type "
                            + orderBy.get(0).value().type().sql());
        }
        return type;
    }

    private static Expr offset(OperandContext node, ScalarType type, Scope scope) {
        Operand operand = ExpressionAnalyzer.analyze(node, scope).asCount();
        if (!(operand.expr() instanceof Literal literal)) {
            throw Syntax.error(node, "Window framing expression must be a literal or parameter");
        }
        if (!Coercions.coerces(operand, type)) {
            throw Syntax.error(
                    node,
                    "Window framing expression has type " + literal.type().sql() + " that cannot coerce to " + type);
        }
        if (!(literal.value() instanceof Number number)) {
            throw Syntax.error(node, "Window framing expression cannot evaluate to NULL");
        }
        if (number.doubleValue() < 0) {
            throw Syntax.error(
                    node, "Window frame offset for PRECEDING or FOLLOWING must be non-negative, but was " + number);
        }
        return Coercions.coerce(operand, type);
    }
}
