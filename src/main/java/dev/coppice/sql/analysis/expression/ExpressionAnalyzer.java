package dev.coppice.sql.analysis.expression;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Position;
import dev.coppice.common.Reason;
import dev.coppice.sql.analysis.scope.AnalysisState;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.ArrayConstructorContext;
import dev.coppice.sql.grammar.GoogleSqlParser.AtomContext;
import dev.coppice.sql.grammar.GoogleSqlParser.BinaryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CaseExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CastContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ConstantContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExtractContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FieldContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionCallContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IntervalContext;
import dev.coppice.sql.grammar.GoogleSqlParser.KeywordSubqueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LogicalContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NameContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NegationContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ParameterContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ParenthesizedContext;
import dev.coppice.sql.grammar.GoogleSqlParser.PrimaryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ScalarSubqueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StructConstructorContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SubscriptContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TestContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnaryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WithExpressionContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Turns an expression's text into a typed operand. It hands each kind of node to the class that knows it. */
public final class ExpressionAnalyzer {
    private ExpressionAnalyzer() {}

    /** Takes an {@code expression}, an {@code operand} or a {@code primary}. Any error gets the node's place. */
    public static Operand analyze(ParserRuleContext written, Scope scope) {
        ParserRuleContext node = unwrap(written);
        AnalysisState analysis = scope.analysis();
        Position position = Syntax.position(node);
        analysis.descend();
        try {
            Operand operand = node instanceof PrimaryContext primary ? primary(primary, scope) : operation(node, scope);
            analysis.spendOnType(operand.type());
            if (operand.form() != Operand.Form.COLLATED) {
                analysis.resolved(operand.expr(), node);
            }
            return operand.at(position);
        } catch (CoppiceException e) {
            throw e.reason() == Reason.INVALID_QUERY ? e.at(position) : e;
        } finally {
            analysis.ascend();
        }
    }

    static List<Operand> analyzeAll(List<? extends ParserRuleContext> nodes, Scope scope) {
        List<Operand> operands = new ArrayList<>(nodes.size());
        for (ParserRuleContext node : nodes) {
            operands.add(analyze(node, scope));
        }
        return operands;
    }

    public static Expr condition(ExpressionContext node, Scope scope) {
        Operand operand = analyze(node, scope);
        if (!Coercions.coerces(operand, ScalarType.BOOL)) {
            throw Syntax.error(
                    node,
                    scope.clause().name() + " should return type BOOL, but returns "
                            + operand.type().sql());
        }
        return Coercions.coerce(operand, ScalarType.BOOL);
    }

    /** The node under any parentheses and any rules that add nothing to it. */
    public static ParserRuleContext unwrap(ParserRuleContext written) {
        ParserRuleContext node = written;
        while (true) {
            if (node instanceof TestContext test && test.predicate() == null) {
                node = test.operand();
            } else if (node instanceof AtomContext atom) {
                node = atom.primary();
            } else if (node instanceof ParenthesizedContext parentheses && parentheses.getChildCount() == 3) {
                node = parentheses.expression(0);
            } else {
                return node;
            }
        }
    }

    /** The name that the node is, or null if it is anything more. */
    public static @Nullable String bareName(ParserRuleContext node) {
        return unwrap(node) instanceof NameContext name ? Syntax.name(name.identifier()) : null;
    }

    /** The name that a column gets from its expression: the last one of a path, and otherwise none. */
    public static String implicitAlias(ParserRuleContext node) {
        ParserRuleContext path = unwrap(node);
        if (path instanceof NameContext name && FunctionCallAnalyzer.bare(name).isEmpty()) {
            return Syntax.name(name.identifier());
        }
        return path instanceof FieldContext field ? Syntax.name(field.identifier()) : "";
    }

    private static Operand operation(ParserRuleContext node, Scope scope) {
        if (node instanceof TestContext test) {
            return PredicateAnalyzer.test(test, scope);
        } else if (node instanceof FieldContext field) {
            return PathResolver.field(field, scope);
        } else if (node instanceof LogicalContext logical) {
            return OperatorAnalyzer.logical(logical, scope);
        } else if (node instanceof BinaryContext binary) {
            return OperatorAnalyzer.binary(binary, scope);
        } else if (node instanceof UnaryContext unary) {
            return OperatorAnalyzer.unary(unary, scope);
        } else if (node instanceof NegationContext negation) {
            return OperatorAnalyzer.apply(Operator.NOT, scope, analyze(negation.expression(), scope));
        }
        return OperatorAnalyzer.subscript((SubscriptContext) node, scope);
    }

    private static Operand primary(PrimaryContext node, Scope scope) {
        if (node instanceof NameContext name) {
            return PathResolver.name(name, scope);
        } else if (node instanceof ConstantContext constant) {
            return LiteralAnalyzer.of(constant.literal(), scope.zone());
        } else if (node instanceof FunctionCallContext call) {
            return FunctionCallAnalyzer.analyze(call, scope);
        } else if (node instanceof ParameterContext parameter) {
            return LiteralAnalyzer.parameter(parameter.getStart(), scope.environment())
                    .in(scope.zone());
        } else if (node instanceof ParenthesizedContext tuple) {
            return ConstructorAnalyzer.tuple(tuple, scope);
        } else if (node instanceof ArrayConstructorContext array) {
            return ConstructorAnalyzer.array(array, scope);
        } else if (node instanceof StructConstructorContext struct) {
            return ConstructorAnalyzer.struct(struct, scope);
        } else if (node instanceof ScalarSubqueryContext subquery) {
            return SubqueryAnalyzer.scalar(subquery.query(), scope);
        } else if (node instanceof KeywordSubqueryContext subquery) {
            return SubqueryAnalyzer.arrayOrExists(subquery, scope);
        } else if (node instanceof CaseExpressionContext choice) {
            return SpecialFormAnalyzer.caseExpression(choice, scope);
        } else if (node instanceof CastContext cast) {
            return SpecialFormAnalyzer.cast(cast, scope);
        } else if (node instanceof ExtractContext extract) {
            return SpecialFormAnalyzer.extract(extract, scope);
        } else if (node instanceof IntervalContext interval) {
            return SpecialFormAnalyzer.interval(interval, scope);
        }
        return SpecialFormAnalyzer.with((WithExpressionContext) node, scope);
    }
}
