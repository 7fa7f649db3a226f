package dev.coppice.sql.function;

import dev.coppice.common.Position;
import dev.coppice.sql.function.UndeclaredParameters.Undeclared;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operand is an expression together with the way it was written, which decides what it coerces to.
 *
 * @param parts the operands of a {@link Form#CONSTRUCTOR}
 * @param digits a floating point literal's text, which a decimal type keeps exactly
 * @param zone that of a string literal which turns into a TIMESTAMP, and names none
 * @param name the name of a named argument, or empty
 * @param undeclared the query parameter that this NULL stands for, which takes the type that it is coerced to
 */
public record Operand(
        Expr expr,
        Form form,
        List<Operand> parts,
        @Nullable String digits,
        DefaultZone zone,
        String name,
        @Nullable Position position,
        @Nullable Undeclared undeclared) {

    public enum Form {
        /** Anything whose type is settled, {@code DATE '2020-01-01'} and {@code ARRAY<INT64>[]} included. */
        TYPED,
        /** A bare literal or a query parameter. */
        LITERAL,
        /** A bare NULL, or a call of ERROR. It is an INT64 only for want of another type. */
        UNTYPED,
        /** An array or a struct written with no type, {@code []} included. */
        CONSTRUCTOR,
        /** A date part or a normalization mode. */
        KEYWORD,
        /** A string under {@link Collation}, which is its one part. It is refused wherever its expression is wanted. */
        COLLATED
    }

    public static final Operand NULL = untyped(Literal.nullOf(ScalarType.INT64));
    public static final Operand EMPTY_ARRAY =
            constructor(new Expr.MakeArray(List.of(), new ArrayType(ScalarType.INT64)), List.of());

    public static Operand of(Expr expr) {
        return written(expr, Form.TYPED, List.of());
    }

    public static Operand literal(Literal literal) {
        return written(literal, Form.LITERAL, List.of());
    }

    public static Operand floatLiteral(String digits) {
        Literal literal = new Literal(ScalarType.FLOAT64, Double.parseDouble(digits));
        return new Operand(literal, Form.LITERAL, List.of(), digits, DefaultZone.UTC, "", null, null);
    }

    /** An array or a struct with no written type, and the operands that it was made of, before their coercion. */
    public static Operand constructor(Expr expr, List<Operand> parts) {
        return written(expr, Form.CONSTRUCTOR, parts);
    }

    /** The word is in upper case, and {@code WEEK(MONDAY)} is {@code WEEK_MONDAY}. */
    public static Operand keyword(String word) {
        return written(Literal.of(word), Form.KEYWORD, List.of());
    }

    static Operand collated(Expr text) {
        return written(text, Form.COLLATED, List.of(of(text)));
    }

    static Operand untyped(Expr expr) {
        return written(expr, Form.UNTYPED, List.of());
    }

    static Operand standingFor(Undeclared parameter) {
        return new Operand(NULL.expr, Form.UNTYPED, List.of(), null, DefaultZone.UTC, "", null, parameter);
    }

    private static Operand written(Expr expr, Form form, List<Operand> parts) {
        return new Operand(expr, form, parts, null, DefaultZone.UTC, "", null, null);
    }

    public Operand in(DefaultZone defaultZone) {
        return new Operand(expr, form, parts, digits, defaultZone, name, position, undeclared);
    }

    /** For a place that takes a constant count and no NULL, where an undeclared parameter passes for 1. */
    public Operand asCount() {
        if (undeclared == null) {
            return this;
        }
        undeclared.useAs(ScalarType.INT64);
        return literal(Literal.of(1));
    }

    public Operand named(String argumentName) {
        return new Operand(expr, form, parts, digits, zone, argumentName, position, undeclared);
    }

    /** This operand with the place at which a failure to coerce it is reported. */
    public Operand at(Position place) {
        return new Operand(expr, form, parts, digits, zone, name, place, undeclared);
    }

    @Override
    public Expr expr() {
        if (form == Form.COLLATED) {
            throw position == null
                    ? Collation.misplaced()
                    : Collation.misplaced().at(position);
        }
        return expr;
    }

    public Type type() {
        return expr.type();
    }

    /** Whether it says nothing of its type: NULL, {@code []} or {@code [NULL]}. */
    boolean isUntyped() {
        return form == Form.UNTYPED
                || (form == Form.CONSTRUCTOR
                        && type() instanceof ArrayType
                        && parts.stream().allMatch(part -> part.form == Form.UNTYPED));
    }

    /** Its type, as an error message names it. */
    public String describe() {
        return switch (form) {
            case UNTYPED -> "NULL";
            case KEYWORD -> "DATE_TIME_PART";
            case TYPED, LITERAL, CONSTRUCTOR, COLLATED -> type().sql();
        };
    }
}
