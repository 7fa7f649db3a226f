package dev.coppice.sql.script;

import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.parse.Span;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.statement.Nodes;
import dev.coppice.type.Type;
import org.jspecify.annotations.Nullable;

/** Holds a script's expression, to be analyzed each time that it is reached, with the variables' values of that moment. */
public final class ParsedExpression {
    private static final String CLAUSE = "a script expression";

    private final ExpressionContext node;

    ParsedExpression(ExpressionContext node) {
        this.node = node;
    }

    public Span span() {
        return new Span(node);
    }

    /** With a type, the expression must coerce to it. */
    public Expr analyze(Environment environment, @Nullable Type type) {
        QueryAnalyzer analyzer = new QueryAnalyzer(environment);
        if (type == null) {
            return analyzer.expression(node, Namespace.EMPTY, CLAUSE);
        }
        Expr value = analyzer.expression(node, Namespace.EMPTY, CLAUSE, type);
        if (!value.type().equals(type)) {
            throw Syntax.error(
                    node,
                    "Cannot coerce expression " + Syntax.text(node) + " of type "
                            + value.type().sql() + " to type " + type.sql());
        }
        return value;
    }

    /** Null unless a name is all there is to it. */
    public Step.@Nullable Name asName() {
        IdentifierContext name = Nodes.only(node, IdentifierContext.class);
        return name == null ? null : new Step.Name(Syntax.name(name), new Span(name));
    }
}
