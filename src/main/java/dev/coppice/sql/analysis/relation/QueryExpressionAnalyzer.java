package dev.coppice.sql.analysis.relation;

import dev.coppice.sql.analysis.expression.OrderByAnalyzer;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.grammar.GoogleSqlParser.FromTermContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NestedTermContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryTermContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SelectTermContext;
import dev.coppice.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.List;

/** Analyzes a whole query: its WITH clause, its terms, its order and limit, and its pipe operators. */
public final class QueryExpressionAnalyzer {
    private QueryExpressionAnalyzer() {}

    public static AnalyzedQuery analyze(QueryContext node, Scope outer) {
        outer.analysis().descend();
        try {
            Scope scope = WithClause.declare(node.withClause(), outer);
            if (node.pipe(0) == null) {
                return beforePipes(node, scope);
            }
            boolean onlyFrom = node.queryTerm(0) instanceof FromTermContext && node.setOperator(0) == null;
            return onlyFrom && node.orderBy() == null && node.limit() == null
                    ? PipeAnalyzer.apply(
                            JoinAnalyzer.analyze(((FromTermContext) node.queryTerm(0)).fromClause(), scope),
                            node.pipe(),
                            scope)
                    : PipeAnalyzer.apply(beforePipes(node, scope).as(""), node.pipe(), scope);
        } finally {
            outer.analysis().ascend();
        }
    }

    private static AnalyzedQuery beforePipes(QueryContext node, Scope scope) {
        List<QueryTermContext> terms = node.queryTerm();
        AnalyzedQuery result;
        if (terms.size() == 1 && terms.get(0) instanceof SelectTermContext term) {
            result = SelectAnalyzer.analyze(term.select(), node.orderBy(), scope);
        } else {
            result = SetOperationAnalyzer.combine(node.setOperator(), terms(terms, scope), terms);
            if (node.orderBy() != null) {
                result = result.withPlan(OrderByAnalyzer.sort(result.as(""), node.orderBy(), scope));
            }
        }
        return node.limit() == null
                ? result
                : result.withPlan(OrderByAnalyzer.limit(result.plan(), node.limit(), scope));
    }

    static List<AnalyzedQuery> terms(List<QueryTermContext> nodes, Scope scope) {
        List<AnalyzedQuery> results = new ArrayList<>();
        for (QueryTermContext node : nodes) {
            results.add(term(node, scope));
        }
        return results;
    }

    static AnalyzedQuery term(QueryTermContext node, Scope scope) {
        if (node instanceof SelectTermContext term) {
            return SelectAnalyzer.analyze(term.select(), null, scope);
        }
        return node instanceof NestedTermContext nested
                ? analyze(Syntax.inside(nested.subquery()), scope)
                : AnalyzedQuery.of(JoinAnalyzer.analyze(((FromTermContext) node).fromClause(), scope));
    }
}
