package dev.coppice.sql.analysis;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.grammar.GoogleSqlParser.NamedQueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryTermContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetOperatorContext;
import dev.coppice.sql.parse.Syntax;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table of a WITH clause. A plan is a tree, so each reference gets a plan of its own. */
final class CommonTable {
    final String name;
    final int index;

    private final QueryContext query;
    private final Scope scope;
    private final boolean mayRecurse;
    private final Deque<CommonTable> underway;

    /** The plan that was made to check it, until a reference takes that. */
    private @Nullable QueryResult spare;

    private boolean checked;

    /** Set while its recursive term is analyzed. */
    private @Nullable Recursion recursion;

    /** {@code underway} holds the tables of the same clause that are being analyzed, the latest first. */
    CommonTable(NamedQueryContext node, int index, Scope scope, boolean mayRecurse, Deque<CommonTable> underway) {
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
        }
    }

    QueryResult reference() {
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
        QueryResult result = spare != null ? spare : analyze();
        spare = null;
        return result;
    }

    private QueryResult analyze() {
        checked = true;
        underway.push(this);
        try {
            boolean isBareUnion = query.setOperator(0) != null
                    && query.orderBy() == null
                    && query.limit() == null
                    && query.pipe(0) == null;
            return mayRecurse && isBareUnion ? union() : Queries.analyze(query, scope);
        } finally {
            underway.pop();
            recursion = null;
        }
    }

    /** Only analysis of the last term shows whether the union is recursive. */
    private QueryResult union() {
        Scope inner = CommonTables.declare(query.withClause(), scope);
        List<QueryTermContext> nodes = query.queryTerm();
        List<SetOperatorContext> operators = query.setOperator();
        int last = operators.size();
        List<QueryResult> terms = Queries.terms(nodes.subList(0, last), inner);
        Recursion started = new Recursion(SetOperations.combine(operators.subList(0, last - 1), terms, nodes));
        recursion = started;
        QueryResult step = Queries.term(nodes.get(last), inner);
        terms.add(step);
        return started.isUsed()
                ? started.finish(step, operators, nodes.get(last))
                : SetOperations.combine(operators, terms, nodes);
    }
}
