package dev.coppice.engine.render;

import dev.coppice.sql.plan.PlanColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds one SELECT of an engine's SQL. Steps of a plan add to it for as long as SQL's order of clauses allows, because
 * each level of nesting costs planning time. The order of its rows is carried outwards, and written only where
 * something needs it.
 */
public final class SelectBuilder {
    private final RenderScope scope;
    private final List<String> conditions = new ArrayList<>();
    private String from;
    private List<PlanColumn> columns;
    private List<OrderKey> order = List.of();
    private String groupBy = "";
    private String limit = "";

    /** Whether the SQL of some column may be written only once, in the select list. */
    private boolean computed;

    /** @param from empty for one row; the scope defines the columns over it */
    public SelectBuilder(RenderScope scope, String from, List<PlanColumn> columns) {
        this.scope = scope;
        this.from = from;
        this.columns = columns;
    }

    /** Reads a table or a subquery whose first columns are these. */
    public static SelectBuilder table(RenderScope scope, String source, List<PlanColumn> columns) {
        return new SelectBuilder(scope, source + scope.alias(columns), columns);
    }

    public List<PlanColumn> columns() {
        return columns;
    }

    public List<OrderKey> order() {
        return order;
    }

    /** Nests what it has so far if need be, so that new expressions may read its columns. */
    public SelectBuilder readable() {
        return computed || !limit.isEmpty() ? nest() : this;
    }

    /** Makes what it has so far a subquery, whose columns all get plain names. */
    public SelectBuilder nest() {
        List<String> items = new ArrayList<>();
        for (PlanColumn column : columns.stream().distinct().toList()) {
            items.add(scope.passOn(column));
        }
        List<OrderKey> named = new ArrayList<>();
        for (OrderKey key : order) {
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

    /** Puts its conditions so far in a subquery, and keeps every name. It must be {@link #readable}. */
    public SelectBuilder enclose() {
        if (!from.isEmpty()) {
            from = "(" + text(List.of("*"), false) + ")";
            conditions.clear();
        }
        return this;
    }

    /** Its rows as one side of a join. */
    public String asSource() {
        return (conditions.isEmpty() && !from.isEmpty() ? readable() : nest()).from;
    }

    public SelectBuilder crossJoin(String source) {
        from = from.isEmpty() ? source : from + " CROSS JOIN " + source;
        return this;
    }

    public SelectBuilder where(String condition) {
        conditions.add(condition);
        return this;
    }

    /** Sets the columns, each of which is only another name for something that it has. */
    public SelectBuilder choose(List<PlanColumn> chosen) {
        columns = chosen;
        return this;
    }

    /** Sets the columns, which the scope defines by any SQL that a select list allows. */
    public SelectBuilder compute(List<PlanColumn> results) {
        computed = true;
        return choose(results);
    }

    /** The same, keeping those that it has. */
    public SelectBuilder add(List<PlanColumn> results) {
        return compute(Stream.concat(columns.stream(), results.stream()).toList());
    }

    public SelectBuilder groupBy(String keys) {
        groupBy = " GROUP BY " + keys;
        return this;
    }

    public SelectBuilder orderBy(List<OrderKey> keys) {
        order = keys;
        return this;
    }

    public SelectBuilder limit(long count, long offset) {
        if (!limit.isEmpty()) {
            nest();
        }
        limit = " LIMIT " + count + (offset == 0 ? "" : " OFFSET " + offset);
        return this;
    }

    public boolean isComputed() {
        return computed;
    }

    public String inOrder() {
        return text(items(), true);
    }

    public String inAnyOrder() {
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
                + (ordered ? OrderKey.clause(order) : "")
                + limit;
    }
}
