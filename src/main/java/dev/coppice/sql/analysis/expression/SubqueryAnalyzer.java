package dev.coppice.sql.analysis.expression;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.KeywordSubqueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Type;
import java.util.List;

/** Analyzes queries inside expressions. */
final class SubqueryAnalyzer {
    private SubqueryAnalyzer() {}

    static Operand scalar(QueryContext node, Scope scope) {
        Rel plan = scope.analyzeNested(node).plan();
        if (plan.columns().size() != 1) {
            throw tooManyColumns("Scalar");
        }
        return Operand.of(new Expr.Subquery(Expr.Subquery.Kind.SCALAR, plan, null));
    }

    static Operand arrayOrExists(KeywordSubqueryContext node, Scope scope) {
        Rel plan = scope.analyzeNested(Syntax.inside(node.subquery())).plan();
        if (node.EXISTS() != null) {
            return Operand.of(new Expr.Subquery(Expr.Subquery.Kind.EXISTS, plan, null));
        }
        if (plan.columns().size() != 1) {
            throw tooManyColumns("ARRAY");
        }
        Type element = plan.columns().get(0).type();
        if (element instanceof ArrayType) {
            throw Syntax.error(
                    node,
                    "Cannot use array subquery with column of type " + element.sql()
                            + " because nested arrays are not supported");
        }
        return Operand.of(new Expr.Subquery(Expr.Subquery.Kind.ARRAY, plan, null));
    }

    private static CoppiceException tooManyColumns(String kind) {
        return CoppiceException.invalidQuery(kind
                + " subquery cannot have more than one column unless using SELECT AS STRUCT to build STRUCT values");
    }

    static Operand in(Operand value, QueryContext node, Scope scope) {
        AnalyzedQuery result = oneColumn(node, scope);
        Operand member = result.columns().get(0);
        Type type = Coercions.supertype(List.of(value, member))
                .filter(TypeResolver::hasEquality)
                .orElseThrow(() -> CoppiceException.invalidQuery("Cannot execute IN subquery with uncomparable types "
                        + value.type().sql() + " and " + member.type().sql()));
        return Operand.of(new Expr.Subquery(
                Expr.Subquery.Kind.IN, result.coercedTo(List.of(type)), Coercions.coerce(value, type)));
    }

    static AnalyzedQuery oneColumn(QueryContext node, Scope scope) {
        AnalyzedQuery result = scope.analyzeNested(node);
        if (result.columns().size() != 1) {
            throw Syntax.error(node, "Subquery of type IN must have only one output column");
        }
        return result;
    }
}
