package dev.coppice.sql.analysis.relation;

import dev.coppice.sql.analysis.expression.AggregateCallAnalyzer;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.expression.TypeResolver;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.CallList;
import dev.coppice.sql.analysis.scope.Clause;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Namespace.Entry;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.AliasedContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.PivotContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Turns a PIVOT into a GROUP BY of the columns that it does not mention, with an aggregate for each value. */
final class PivotAnalyzer {
    private PivotAnalyzer() {}

    static Relation apply(Relation input, PivotContext node, Scope outer) {
        Scope scope = outer.nested(input.names(), "PIVOT");
        List<AggregateCall> aggregates = node.aggregates.stream()
                .map(each -> aggregate(each, node, scope))
                .toList();
        Assignment pivot = Assignment.of(
                "", ExpressionAnalyzer.analyze(node.operand(), scope).expr());
        if (!TypeResolver.isGroupable(pivot.column().type())) {
            throw Syntax.error(
                    node.operand(),
                    "Type " + pivot.column().type().sql()
                            + " cannot be used as a FOR expression because it is not groupable");
        }
        List<AggregateCall> calls = new ArrayList<>();
        for (AliasedContext valueNode : node.values) {
            Expr value = value(valueNode.expression(), pivot.column().type(), outer);
            Expr matches = Operator.NOT.test(Operator.IS_DISTINCT_FROM.test(pivot.column(), value));
            outer.analysis().spend(aggregates.size());
            for (int i = 0; i < aggregates.size(); i++) {
                String name =
                        columnName(FromItemAnalyzer.alias(node.aggregates.get(i).alias(), ""), valueNode, value);
                calls.add(onlyWhere(matches, aggregates.get(i), name));
            }
        }
        Rel plan = new Rel.Aggregate(
                Relation.extend(input.plan(), List.of(pivot)), keys(input, aggregates, pivot, node), List.of(), calls);
        return AnalyzedQuery.of(plan, false).as(FromItemAnalyzer.alias(node.alias(), ""));
    }

    private static AggregateCall aggregate(AliasedContext node, PivotContext pivot, Scope scope) {
        CallList<AggregateCall> calls = new CallList<>();
        Expr result = ExpressionAnalyzer.analyze(node.expression(), scope.withClause(new Clause("PIVOT", calls, null)))
                .expr();
        if (calls.uses() != 1 || !calls.found().get(0).call().column().equals(result)) {
            throw Syntax.error(node, "PIVOT expression must be an aggregate function call");
        }
        if (node.alias() == null && pivot.aggregates.size() > 1) {
            throw Syntax.error(
                    node,
                    "A PIVOT expression must specify an alias unless it is the only pivot expression in the PIVOT clause");
        }
        AggregateCall call = calls.found().get(0).call();
        if (call.having() != null || call.function().equals(AggregateCallAnalyzer.GROUPING)) {
            throw Syntax.notSupported(node, "HAVING MAX, HAVING MIN or GROUPING in a PIVOT");
        }
        return call;
    }

    private static Expr value(ExpressionContext node, Type type, Scope outer) {
        Operand value = ExpressionAnalyzer.analyze(node, outer.nested(Namespace.EMPTY, "IN clause of PIVOT"));
        if (!Coercions.coerces(value, type)) {
            throw Syntax.error(
                    node,
                    "PIVOT IN list item must be type " + type.sql() + " to match the PIVOT FOR expression; found "
                            + value.describe());
        }
        return Coercions.coerce(value, type);
    }

    /** Most aggregates pass over NULL, so that is what the other rows give them. */
    private static AggregateCall onlyWhere(Expr condition, AggregateCall call, String name) {
        PlanColumn result = PlanColumn.fresh(name, call.column().type());
        if (keepsNulls(call)) {
            Expr mark = Expr.Case.of(condition, Literal.TRUE, Literal.nullOf(condition.type()));
            return call.having(new SortKey(mark, true, false), result);
        }
        List<Expr> arguments = new ArrayList<>(call.arguments().isEmpty() ? List.of(Literal.TRUE) : call.arguments());
        int index = Functions.is(call, Trait.KEYED_BY_SECOND_ARGUMENT) ? 1 : 0;
        Expr value = arguments.get(index);
        arguments.set(index, Expr.Case.of(condition, value, Literal.nullOf(value.type())));
        return AggregateCallAnalyzer.changed(call, result, arguments, call.nulls());
    }

    private static boolean keepsNulls(AggregateCall call) {
        return call.nulls() == AggregateCall.Nulls.RESPECT
                || (call.nulls() == AggregateCall.Nulls.DEFAULT && Functions.is(call, Trait.RESPECTS_NULLS));
    }

    private static List<Assignment> keys(
            Relation input, List<AggregateCall> aggregates, Assignment pivot, PivotContext node) {
        Set<PlanColumn> used = ColumnReferences.of(
                new Rel.Aggregate(input.plan(), List.of(pivot), List.of(), aggregates).expressions());
        List<Assignment> keys = new ArrayList<>();
        for (Entry entry : input.names().visible()) {
            if (Collections.disjoint(used, ColumnReferences.of(List.of(entry.value())))) {
                if (!TypeResolver.isGroupable(entry.value().type())) {
                    throw Syntax.error(
                            node,
                            "Column " + entry.name() + " of type "
                                    + entry.value().type().sql()
                                    + " cannot be used as an implicit grouping column of a PIVOT clause");
                }
                keys.add(Assignment.of(entry.name(), entry.value()));
            }
        }
        return keys;
    }

    private static String columnName(String prefix, AliasedContext node, Expr value) {
        String name = node.alias() != null ? Syntax.name(node.alias().identifier()) : valueName(value, node);
        if (!prefix.isEmpty()) {
            return prefix + "_" + name;
        }
        return node.alias() == null && Character.isDigit(name.charAt(0)) ? "_" + name : name;
    }

    private static String valueName(Expr value, AliasedContext node) {
        if (value instanceof Literal literal) {
            if (literal.value() == null) {
                return "NULL";
            }
            String text = ValueText.format(literal.type(), literal.value());
            if (literal.type() == ScalarType.STRING && !text.isEmpty()) {
                return text;
            } else if (literal.type() == ScalarType.BOOL) {
                return text.toUpperCase(Locale.ROOT);
            } else if (literal.type() == ScalarType.DATE) {
                return text.replace('-', '_');
            } else if (literal.value() instanceof Long || literal.value() instanceof BigDecimal) {
                return text.replace("-", "minus_").replace(".", "_point_");
            }
        }
        throw Syntax.error(
                node,
                "Generating an implicit alias for this PIVOT value is not supported; please provide an explicit alias");
    }
}
