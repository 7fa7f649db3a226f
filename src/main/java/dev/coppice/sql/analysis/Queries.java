package dev.coppice.sql.analysis;

import dev.coppice.sql.grammar.GoogleSqlParser.FromTermContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NestedTermContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryTermContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SelectTermContext;
import dev.coppice.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.List;

/** A whole query: its WITH clause, its terms, its order and limit, and its pipe operators. */
final class Queries {
    private Queries() {}

    static QueryResult analyze(QueryContext node, Scope outer) {
        outer.analysis().descend();
        try {
            Scope scope = CommonTables.declare(node.withClause(), outer);
            if (node.pipe(0) == null) {
                return beforePipes(node, scope);
            }
            boolean onlyFrom = node.queryTerm(0) instanceof FromTermContext && node.setOperator(0) == null;
            return onlyFrom && node.orderBy() == null && node.limit() == null
                    ? Pipes.apply(
                            Joins.analyze(((FromTermContext) node.queryTerm(0)).fromClause(), scope),
                            node.pipe(),
                            scope)
                    : Pipes.apply(beforePipes(node, scope).as(""), node.pipe(), scope);
        } finally {
            outer.analysis().ascend();
        }
    }

    private static QueryResult beforePipes(QueryContext node, Scope scope) {
        List<QueryTermContext> terms = node.queryTerm();
        QueryResult result;
        if (terms.size() == 1 && terms.get(0) instanceof SelectTermContext term) {
            result = Select.analyze(term.select(), node.orderBy(), scope);
        } else {
            result = SetOperations.combine(node.setOperator(), terms(terms, scope), terms);
            if (node.orderBy() != null) {
                result = result.withPlan(Ordering.sort(result.as(""), node.orderBy(), scope));
            }
        }
        return node.limit() == null ? result : result.withPlan(Ordering.limit(result.plan(), node.limit(), scope));
    }

    static List<QueryResult> terms(List<QueryTermContext> nodes, Scope scope) {
        List<QueryResult> results = new ArrayList<>();
        for (QueryTermContext node : nodes) {
            results.add(term(node, scope));
        }
        return results;
    }

    static QueryResult term(QueryTermContext node, Scope scope) {
        if (node instanceof SelectTermContext term) {
            return Select.analyze(term.select(), null, scope);
        }
        return node instanceof NestedTermContext nested
                ? analyze(Syntax.inside(nested.subquery()), scope)
                : QueryResult.of(Joins.analyze(((FromTermContext) node).fromClause(), scope));
    }
}
