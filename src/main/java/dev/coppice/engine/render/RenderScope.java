package dev.coppice.engine.render;

import dev.coppice.sql.plan.PlanColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Gives the SQL that reads each column at the point that the rendering has reached. Every generated name is unique in
 * the statement, so none is ever qualified, however far out its query is.
 */
public final class RenderScope {
    private final Map<Long, String> columns = new HashMap<>();
    private int names;
    private int subqueryDepth;

    public String freshName() {
        return "c" + ++names;
    }

    public void define(PlanColumn column, String sql) {
        columns.put(column.id(), sql);
    }

    /** Gives the column a new name. */
    public String declare(PlanColumn column) {
        String name = freshName();
        define(column, name);
        return name;
    }

    /** An AS clause that gives a table and its first columns new names. */
    public String alias(List<PlanColumn> first) {
        String list = first.stream().map(this::declare).collect(Collectors.joining(", ", "(", ")"));
        return " AS " + freshName() + (first.isEmpty() ? "" : list);
    }

    public String sqlOf(PlanColumn column) {
        return Objects.requireNonNull(columns.get(column.id()), () -> "Nothing defines " + column);
    }

    public boolean isInSubquery() {
        return subqueryDepth > 0;
    }

    public String inSubquery(Supplier<String> rendering) {
        subqueryDepth++;
        String sql = rendering.get();
        subqueryDepth--;
        return sql;
    }
}
