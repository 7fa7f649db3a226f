package dev.coppice.sql.function;

import dev.coppice.sql.plan.Expr;
import java.util.List;

/**
 * A template is a call's SQL, for DuckDB or for Spark. It holds no subquery. The engine casts it to the call's type,
 * unless that is BOOL, and replaces these marks:
 *
 * <ul>
 *   <li>{@code $1}, {@code $2} and so on: an argument, defaults included. One that is used many times, or anywhere in a
 *       template with a {@code lambda}, is evaluated once beforehand.
 *   <li>{@code $*}: all the arguments, with commas between them.
 *   <li>{@code $x1}, {@code $x2} and so on: one of the {@code extras}. That is how a template calls another function,
 *       and how a constant derived from a user's text gets in without ever being part of {@code text}.
 *   <li>{@code $java}: the overload's Java body on the same arguments. The usual guard is {@code CASE WHEN <the common
 *       case> THEN <native> ELSE $java END}, which leaves the rare cases and the wording of errors to Java.
 * </ul>
 *
 * On DuckDB, {@code fail(message)} raises a user's error from a branch of a CASE. Under {@code SAFE.}, that and a body's
 * error give NULL.
 *
 * <p>Spark cannot catch an error, so its templates leave every failure to {@code $java}. They avoid BETWEEN and NULLIF,
 * whose operands Spark may work out ahead of their guards.
 *
 * @param folds what an aggregate or analytic function needs to know of its rows. The arguments of its text and of its
 *     Java body are their results, and then the extras.
 */
public record Template(String text, List<Expr> extras, List<Fold> folds) {
    public static final Template JAVA = of("$java");

    public Template(String text, List<Expr> extras) {
        this(text, extras, List.of());
    }

    public static Template of(String text, Expr... extras) {
        return new Template(text, List.of(extras));
    }

    /** Another way to write the call. It may hold the call's arguments many times. */
    public static Template of(Expr equivalent) {
        return of("$x1", equivalent);
    }

    public Template over(Fold... newFolds) {
        return new Template(text, extras, List.of(newFolds));
    }
}
