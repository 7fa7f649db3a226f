package dev.coppice.sql.statement;

import dev.coppice.metadata.Column;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.Type;

/** Analyzes a column's default, for DDL and for every writer. */
public final class DefaultValues {
    private DefaultValues() {}

    /** What the column holds when a writer gives it no value. */
    public static Expr of(Column column, Environment environment) {
        String text = column.defaultValue();
        return text == null
                ? Literal.nullOf(column.type())
                : of(SqlParser.expression(text), column.type(), environment);
    }

    /** It reads no table, since it is evaluated with the rights of whoever writes. */
    static Expr of(ExpressionContext node, Type type, Environment environment) {
        Expr value =
                new QueryAnalyzer(environment).expression(node, Namespace.EMPTY, "a column default expression", type);
        if (!value.type().equals(type)) {
            throw Syntax.error(
                    node,
                    "Column default expression has type " + value.type().sql()
                            + " which cannot be assigned to column type " + type.sql());
        }
        if (value.contains(Expr.Subquery.class::isInstance)) {
            throw Syntax.error(node, "A column default expression must not contain a subquery");
        }
        return value;
    }
}
