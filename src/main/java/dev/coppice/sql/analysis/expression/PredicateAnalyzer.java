package dev.coppice.sql.analysis.expression;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlLexer;
import dev.coppice.sql.grammar.GoogleSqlParser.BetweenContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CandidatesContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ComparisonContext;
import dev.coppice.sql.grammar.GoogleSqlParser.InContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IsContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LikeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.OperandContext;
import dev.coppice.sql.grammar.GoogleSqlParser.PredicateContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QuantifiedLikeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ScalarSubqueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TestContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnnestContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Analyzes comparisons, BETWEEN, IN, LIKE and IS. */
final class PredicateAnalyzer {
    private PredicateAnalyzer() {}

    static Operand test(TestContext node, Scope scope) {
        PredicateContext predicate = node.predicate();
        if (predicate instanceof QuantifiedLikeContext like) {
            return quantifiedLike(node.operand(), like, scope);
        }
        Operand test = positive(ExpressionAnalyzer.analyze(node.operand(), scope), predicate, scope);
        return negatedIf(predicate.getToken(GoogleSqlLexer.NOT, 0) != null, test);
    }

    private static Operand negatedIf(boolean negated, Operand test) {
        return negated ? Operand.of(Operator.NOT.test(test.expr())) : test;
    }

    /** The test as if it had no NOT. */
    private static Operand positive(Operand value, PredicateContext node, Scope scope) {
        if (node instanceof InContext in) {
            return in(value, in.candidates(), scope);
        }
        List<Operand> operands = new ArrayList<>(List.of(value));
        operands.addAll(ExpressionAnalyzer.analyzeAll(node.getRuleContexts(OperandContext.class), scope));
        if (node instanceof IsContext is && is.UNKNOWN() != null && !Coercions.coerces(value, ScalarType.BOOL)) {
            throw CoppiceException.invalidQuery(
                    "No matching signature for operator IS UNKNOWN for argument types: " + value.describe());
        }
        return OperatorAnalyzer.apply(operator(node), scope, operands);
    }

    private static Operator operator(PredicateContext node) {
        if (node instanceof ComparisonContext comparison) {
            return switch (comparison.operator.getType()) {
                case GoogleSqlLexer.EQUAL -> Operator.EQUAL;
                case GoogleSqlLexer.LESS -> Operator.LESS;
                case GoogleSqlLexer.LESS_OR_EQUAL -> Operator.LESS_OR_EQUAL;
                case GoogleSqlLexer.GREATER -> Operator.GREATER;
                case GoogleSqlLexer.GREATER_OR_EQUAL -> Operator.GREATER_OR_EQUAL;
                default -> Operator.NOT_EQUAL;
            };
        } else if (node instanceof IsContext is) {
            return is.TRUE() != null ? Operator.IS_TRUE : is.FALSE() != null ? Operator.IS_FALSE : Operator.IS_NULL;
        } else if (node instanceof BetweenContext) {
            return Operator.BETWEEN;
        }
        return node instanceof LikeContext ? Operator.LIKE : Operator.IS_DISTINCT_FROM;
    }

    private static Operand in(Operand value, CandidatesContext node, Scope scope) {
        QueryContext query = query(node);
        if (query != null) {
            return SubqueryAnalyzer.in(value, query, scope);
        }
        if (node.unnest() != null) {
            return OperatorAnalyzer.apply(Operator.IN_ARRAY, scope, value, array(node.unnest(), scope));
        }
        List<Operand> operands = new ArrayList<>(List.of(value));
        operands.addAll(ExpressionAnalyzer.analyzeAll(node.expression(), scope));
        return OperatorAnalyzer.apply(Operator.IN, scope, operands);
    }

    /** A second pair of parentheses does not make a subquery into a list of one value. */
    private static @Nullable QueryContext query(CandidatesContext node) {
        return node.getChildCount() == 3
                        && node.expression(0) != null
                        && ExpressionAnalyzer.unwrap(node.expression(0)) instanceof ScalarSubqueryContext inner
                ? inner.query()
                : node.query();
    }

    private static Operand array(UnnestContext node, Scope scope) {
        Operand array = ExpressionAnalyzer.analyze(node.expression(), scope);
        if (!(array.type() instanceof ArrayType) && array.form() != Operand.Form.UNTYPED) {
            throw Syntax.error(
                    node.expression(),
                    "Second argument of IN UNNEST must be an array but was "
                            + array.type().sql());
        }
        return array;
    }

    private static Operand quantifiedLike(OperandContext valueNode, QuantifiedLikeContext node, Scope scope) {
        ValueBindings bindings = new ValueBindings(scope.analysis());
        Supplier<Operand> value = bindings.bind(() -> ExpressionAnalyzer.analyze(valueNode, scope));
        UnaryOperator<Operand> matches = pattern ->
                negatedIf(node.NOT() != null, OperatorAnalyzer.apply(Operator.LIKE, scope, value.get(), pattern));
        boolean all = node.ALL() != null;
        CandidatesContext patterns = node.candidates();
        QueryContext query = query(patterns);
        if (query == null && patterns.unnest() == null) {
            List<Expr> tests = ExpressionAnalyzer.analyzeAll(patterns.expression(), scope).stream()
                    .map(pattern -> matches.apply(pattern).expr())
                    .toList();
            return bindings.around(Operand.of(all ? Conditions.all(tests) : Conditions.any(tests)));
        }
        Rel rows =
                query != null ? SubqueryAnalyzer.oneColumn(query, scope).plan() : patternRows(patterns.unnest(), scope);
        Operand test = matches.apply(Operand.of(rows.columns().get(0)));
        // ANY holds if some test is TRUE, and ALL if none is FALSE; IN gives NULL in just the right cases.
        Expr found = new Expr.Subquery(
                Expr.Subquery.Kind.IN,
                new Rel.Project(rows, List.of(Assignment.of("", test.expr()))),
                all ? Literal.FALSE : Literal.TRUE);
        return bindings.around(negatedIf(all, Operand.of(found)));
    }

    private static Rel patternRows(UnnestContext node, Scope scope) {
        Operand array = array(node, scope);
        ArrayType strings = new ArrayType(ScalarType.STRING);
        Expr patterns = Coercions.coerces(array, strings) ? Coercions.coerce(array, strings) : array.expr();
        PlanColumn pattern = PlanColumn.fresh("", ((ArrayType) patterns.type()).element());
        return new Rel.Unnest(Rel.Values.ONE_ROW, patterns, pattern, null, Literal.TRUE, false);
    }
}
