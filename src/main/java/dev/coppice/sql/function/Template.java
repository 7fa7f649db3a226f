package dev.coppice.sql.function;

import dev.coppice.sql.plan.Expr;
import java.util.List;

/**
 * A call's DuckDB SQL. It holds no subquery. The engine casts it to the call's type, and replaces these marks:
 *
 * <ul>
 *   <li>{@code $1} to {@code $9}: an argument, defaults included. One may be used many times.
 *   <li>{@code $*}: all the arguments, with commas between them.
 *   <li>{@code $x1} to {@code $x9}: one of the {@code extras}. That is how a template calls another function, and how
 *       a constant derived from a user's text gets in without ever being part of {@code text}.
 *   <li>{@code $java}: the overload's Java body on the same arguments. The usual guard is {@code CASE WHEN <the common
 *       case> THEN <native> ELSE $java END}, which leaves the rare cases and the wording of errors to Java.
 * </ul>
 *
 * {@code fail(message)} raises a user's error. Under {@code SAFE.}, that and a body's error give NULL.
 */
public record Template(String text, List<Expr> extras) {
    public static final Template JAVA = of("$java");

    public static Template of(String text, Expr... extras) {
        return new Template(text, List.of(extras));
    }
}
