package dev.coppice.sql.analysis.relation;

import dev.coppice.common.Names;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.grammar.GoogleSqlParser.NamedQueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WithClauseContext;
import dev.coppice.sql.parse.Syntax;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives the tables of one WITH clause that are in sight at some place, and those of the clauses around it.
 *
 * @param visible how many of the clause's tables, from its first
 */
public record WithClause(Map<String, CommonTableExpression> byName, int visible, Scope.WithTables outer)
        implements Scope.WithTables {

    /** Checks each table of the clause, and gives the scope in which all are in sight. */
    public static Scope declare(@Nullable WithClauseContext node, Scope outer) {
        if (node == null) {
            return outer;
        }
        List<NamedQueryContext> queries = node.namedQuery();
        boolean recursive = node.RECURSIVE() != null;
        Map<String, CommonTableExpression> byName = new LinkedHashMap<>();
        Deque<CommonTableExpression> underway = new ArrayDeque<>();
        for (NamedQueryContext query : queries) {
            int index = byName.size();
            Scope scope = outer.withTables(new WithClause(byName, recursive ? queries.size() : index, outer.tables()));
            CommonTableExpression table = new CommonTableExpression(query, index, scope, recursive, underway);
            if (byName.put(Names.fold(table.name), table) != null) {
                throw Syntax.error(query, "Duplicate alias " + table.name + " for WITH subquery");
            }
        }
        byName.values().forEach(CommonTableExpression::check);
        return outer.withTables(new WithClause(byName, queries.size(), outer.tables()));
    }

    @Override
    public @Nullable AnalyzedQuery reference(String name) {
        CommonTableExpression table = byName.get(Names.fold(name));
        return table != null && table.index < visible ? table.reference() : outer.reference(name);
    }
}
