package dev.coppice.sql.analysis.scope;

import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;

/** Collects the aggregate or the analytic calls of one SELECT. Equal calls share a column. */
public final class CallList<T> {
    private final Map<T, PlanColumn> columns = new HashMap<>();
    private final List<Found<T>> found = new ArrayList<>();
    private int uses;

    /** Pairs a call with the place where it was first written. */
    public record Found<T>(T call, ParserRuleContext node) {}

    /** Adds the call that {@code call} makes for a column, and gives the column that holds its result. */
    public PlanColumn add(Type type, Function<PlanColumn, T> call, ParserRuleContext node) {
        uses++;
        PlanColumn column = PlanColumn.fresh("", type);
        PlanColumn shared = columns.putIfAbsent(call.apply(new PlanColumn(0, "", type)), column);
        if (shared != null) {
            return shared;
        }
        found.add(new Found<>(call.apply(column), node));
        return column;
    }

    public List<Found<T>> found() {
        return found;
    }

    /** How many calls were written, equal ones included. */
    public int uses() {
        return uses;
    }
}
