package dev.coppice.engine.duckdb;

import dev.coppice.sql.plan.PlanColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A SELECT in the making. Steps of a plan add to it for as long as SQL's order of clauses allows, because each level of
 * nesting costs planning time. The order of its rows is carried outwards, and written only where something needs it.
 */
final class Select {
    private final Scope scope;
    private final List<String> conditions = new ArrayList<>();
    private String from;
    private List<PlanColumn> columns;
    private List<Ordering> order = List.of();
    private String groupBy = "";
    private String limit = "";

    /** Whether the SQL of some column may be written only once, in the select list. */
    private boolean computed;

    /** @param from empty for one row; the scope defines the columns over it */
    Select(Scope scope, String from, List<PlanColumn> columns) {
        this.scope = scope;
        this.from = from;
        this.columns = columns;
    }

    /** Reads a table or a subquery whose first columns are these. */
    static Select table(Scope scope, String source, List<PlanColumn> columns) {
        return new Select(scope, source + scope.alias(columns), columns);
    }

    List<PlanColumn> columns() {
        return columns;
    }

    List<Ordering> order() {
        return order;
    }

    /** Nests what it has so far if need be, so that new expressions may read its columns. */
    Select readable() {
        return computed || !limit.isEmpty() ? nest() : this;
    }

    /** Makes what it has so far a subquery, whose columns all get plain names. */
    Select nest() {
        List<String> items = new ArrayList<>();
        for (PlanColumn column : columns.stream().distinct().toList()) {
            items.add(scope.sqlOf(column) + " AS " + scope.declare(column));
        }
        List<Ordering> named = new ArrayList<>();
        for (Ordering key : order) {
            String name = scope.freshName();
            items.add(key.sql() + " AS " + name);
            named.add(key.on(name));
        }
        order = named;
        from = "(" + text(items, !limit.isEmpty()) + ")";
        conditions.clear();
        groupBy = "";
        limit = "";
        computed = false;
        return this;
    }

    /** Its rows as one side of a join. */
    String asSource() {
        return (conditions.isEmpty() && !from.isEmpty() ? readable() : nest()).from;
    }

    Select crossJoin(String source) {
        from = from.isEmpty() ? source : from + " CROSS JOIN " + source;
        return this;
    }

    Select where(String condition) {
        conditions.add(condition);
        return this;
    }

    /** Sets the columns, each of which is only another name for something that it has. */
    Select choose(List<PlanColumn> chosen) {
        columns = chosen;
        return this;
    }

    /** Sets the columns, which the scope defines by any SQL that a select list allows. */
    Select compute(List<PlanColumn> results) {
        computed = true;
        return choose(results);
    }

    /** The same, keeping those that it has. */
    Select add(List<PlanColumn> results) {
        return compute(Stream.concat(columns.stream(), results.stream()).toList());
    }

    Select groupBy(String keys) {
        groupBy = " GROUP BY " + keys;
        return this;
    }

    Select orderBy(List<Ordering> keys) {
        order = keys;
        return this;
    }

    Select limit(long count, long offset) {
        if (!limit.isEmpty()) {
            nest();
        }
        long most = 1L << 61;
        limit = " LIMIT " + Math.min(count, most) + (offset == 0 ? "" : " OFFSET " + Math.min(offset, most));
        return this;
    }

    boolean isComputed() {
        return computed;
    }

    String inOrder() {
        return text(items(), true);
    }

    String inAnyOrder() {
        return text(items(), !limit.isEmpty());
    }

    private List<String> items() {
        return columns.stream().map(scope::sqlOf).toList();
    }

    private String text(List<String> items, boolean ordered) {
        return "SELECT " + (items.isEmpty() ? "NULL" : String.join(", ", items))
                + (from.isEmpty() ? "" : " FROM " + from)
                + (conditions.isEmpty() ? "" : conditions.stream().collect(Collectors.joining(" AND ", " WHERE ", "")))
                + groupBy
                + (ordered ? Ordering.clause(order) : "")
                + limit;
    }
}
