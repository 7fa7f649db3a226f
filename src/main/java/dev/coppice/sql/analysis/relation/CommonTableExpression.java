package dev.coppice.sql.analysis.relation;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.ReusedQuery;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.grammar.GoogleSqlParser.NamedQueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryTermContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetOperatorContext;
import dev.coppice.sql.parse.Syntax;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table of a WITH clause. It is analyzed once if it can be reused, and otherwise for each reference. */
final class CommonTableExpression {
    final String name;
    final int index;

    private final QueryContext query;
    private final Scope scope;
    private final boolean mayRecurse;
    private final Deque<CommonTableExpression> underway;

    /** The plan that was made to check it, until a reference takes that. */
    private @Nullable AnalyzedQuery spare;

    private @Nullable ReusedQuery reused;
    private boolean checked;

    /** Set while its recursive term is analyzed. */
    private @Nullable RecursiveUnion recursion;

    /** {@code underway} holds the tables of the same clause that are being analyzed, the latest first. */
    CommonTableExpression(
            NamedQueryContext node, int index, Scope scope, boolean mayRecurse, Deque<CommonTableExpression> underway) {
        this.name = Syntax.name(node.identifier());
        this.index = index;
        this.query = Syntax.inside(node.subquery());
        this.scope = scope;
        this.mayRecurse = mayRecurse;
        this.underway = underway;
    }

    void check() {
        if (!checked) {
            spare = analyze();
            reused = ReusedQuery.of(spare, scope.analysis()).orElse(null);
        }
    }

    AnalyzedQuery reference() {
        if (recursion != null && equals(underway.peek())) {
            return recursion.previous();
        }
        if (underway.contains(this)) {
            throw CoppiceException.invalidQuery(
                    equals(underway.peek())
                            ? "Recursive query " + name
                                    + " does not have the form <non-recursive-term> UNION ALL <recursive-term>"
                            : "Unsupported WITH entry dependency cycle through " + name);
        }
        check();
        if (reused != null) {
            return reused.reference();
        }
        AnalyzedQuery result = spare != null ? spare : analyze();
        spare = null;
        return result;
    }

    private AnalyzedQuery analyze() {
        checked = true;
        underway.push(this);
        try {
            boolean isBareUnion = query.setOperator(0) != null
                    && query.orderBy() == null
                    && query.limit() == null
                    && query.pipe(0) == null;
            return mayRecurse && isBareUnion ? union() : QueryExpressionAnalyzer.analyze(query, scope);
        } finally {
            underway.pop();
            recursion = null;
        }
    }

    /** Only analysis of the last term shows whether the union is recursive. */
    private AnalyzedQuery union() {
        Scope inner = WithClause.declare(query.withClause(), scope);
        List<QueryTermContext> nodes = query.queryTerm();
        List<SetOperatorContext> operators = query.setOperator();
        int last = operators.size();
        List<AnalyzedQuery> terms = QueryExpressionAnalyzer.terms(nodes.subList(0, last), inner);
        RecursiveUnion started =
                new RecursiveUnion(SetOperationAnalyzer.combine(operators.subList(0, last - 1), terms, nodes));
        recursion = started;
        AnalyzedQuery step = QueryExpressionAnalyzer.term(nodes.get(last), inner);
        terms.add(step);
        return started.isUsed()
                ? started.finish(step, operators, nodes.get(last))
                : SetOperationAnalyzer.combine(operators, terms, nodes);
    }
}
