package dev.coppice.sql.analysis;

import dev.coppice.common.Names;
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
 * The tables of one WITH clause that are in sight at some place, and those of the clauses around it.
 *
 * @param visible how many of the clause's tables, from its first
 */
record CommonTables(Map<String, CommonTable> byName, int visible, Scope.WithTables outer) implements Scope.WithTables {

    /** Checks each table of the clause, and gives the scope in which all are in sight. */
    static Scope declare(@Nullable WithClauseContext node, Scope outer) {
        if (node == null) {
            return outer;
        }
        List<NamedQueryContext> queries = node.namedQuery();
        boolean recursive = node.RECURSIVE() != null;
        Map<String, CommonTable> byName = new LinkedHashMap<>();
        Deque<CommonTable> underway = new ArrayDeque<>();
        for (NamedQueryContext query : queries) {
            int index = byName.size();
            Scope scope =
                    outer.withTables(new CommonTables(byName, recursive ? queries.size() : index, outer.tables()));
            CommonTable table = new CommonTable(query, index, scope, recursive, underway);
            if (byName.put(Names.fold(table.name), table) != null) {
                throw Syntax.error(query, "Duplicate alias " + table.name + " for WITH subquery");
            }
        }
        byName.values().forEach(CommonTable::check);
        return outer.withTables(new CommonTables(byName, queries.size(), outer.tables()));
    }

    @Override
    public @Nullable QueryResult reference(String name) {
        CommonTable table = byName.get(Names.fold(name));
        return table != null && table.index < visible ? table.reference() : outer.reference(name);
    }
}
