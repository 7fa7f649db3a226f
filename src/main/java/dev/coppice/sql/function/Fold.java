package dev.coppice.sql.function;

import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.type.Type;
import java.util.List;

/**
 * A fold is one of an engine's own aggregate or window functions, as a part of a {@link Template}. A window's fold may
 * use the results of the others. On either engine, {@code list} gathers values with their NULLs and is NULL for no
 * rows, and {@code any_value} passes over NULLs.
 *
 * @param result its type need be exact only where a Java body or an expression reads it
 * @param filter which rows it sees
 * @param ordered whether the order of the rows matters to it
 * @param order that order, or none for the one in which the rows arrive
 */
public record Fold(
        PlanColumn result,
        String function,
        List<Expr> arguments,
        Mode mode,
        Expr filter,
        boolean ordered,
        List<SortKey> order) {

    /** Which of its first argument's values it takes. Only navigation functions can ignore NULLs so. */
    public enum Mode {
        ALL,
        DISTINCT,
        IGNORE_NULLS
    }

    public static Fold of(String function, Type type, List<Expr> arguments) {
        return new Fold(PlanColumn.fresh("", type), function, arguments, Mode.ALL, Expr.Literal.TRUE, false, List.of());
    }

    public static Fold of(String function, Type type, Expr... arguments) {
        return of(function, type, List.of(arguments));
    }

    public Fold in(Mode newMode) {
        return new Fold(result, function, arguments, newMode, filter, ordered, order);
    }

    public boolean isDistinct() {
        return mode == Mode.DISTINCT;
    }

    public Fold where(Expr condition) {
        Expr both = filter.equals(Expr.Literal.TRUE) ? condition : Conditions.all(List.of(filter, condition));
        return new Fold(result, function, arguments, mode, both, ordered, order);
    }

    public Fold inOrder(List<SortKey> keys) {
        return new Fold(result, function, arguments, mode, filter, true, keys);
    }

    public Fold inAnyOrder() {
        return new Fold(result, function, arguments, mode, filter, false, List.of());
    }

    public boolean isFiltered() {
        return !filter.equals(Expr.Literal.TRUE);
    }

    /** The whole of a function that needs nothing more. */
    public Template alone() {
        return Template.of("$1").over(this);
    }
}
