package dev.coppice.engine.render;

import dev.coppice.sql.plan.PlanColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Gives the SQL that reads each column at the point that the rendering has reached. Every generated name is unique in
 * the statement, so none is ever qualified, however far out its query is.
 */
public final class RenderScope {
    private final Map<Long, String> columns = new HashMap<>();

    /** By column, the cast to its type from a narrower one in which it is held. */
    private final Map<Long, String> widenings = new HashMap<>();

    private int names;
    private int subqueryDepth;

    public String freshName() {
        return "c" + ++names;
    }

    public void define(PlanColumn column, String sql) {
        columns.put(column.id(), sql);
        widenings.remove(column.id());
    }

    /** Has each reader of the column add this cast, so that its values stay narrow until then. */
    public void widen(PlanColumn column, String cast) {
        widenings.put(column.id(), cast);
    }

    /** What defines a column as another name for this one, as it is now. */
    public Consumer<PlanColumn> copyOf(PlanColumn source) {
        String sql = heldSqlOf(source);
        String cast = widenings.getOrDefault(source.id(), "");
        return column -> {
            define(column, sql);
            widen(column, cast);
        };
    }

    /** An item of a select list, which gives the column a new name and leaves it as it is held. */
    String passOn(PlanColumn column) {
        String name = freshName();
        String item = heldSqlOf(column) + " AS " + name;
        columns.put(column.id(), name);
        return item;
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
        return heldSqlOf(column) + widenings.getOrDefault(column.id(), "");
    }

    /** Its values, perhaps in a narrower type. */
    public String heldSqlOf(PlanColumn column) {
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
