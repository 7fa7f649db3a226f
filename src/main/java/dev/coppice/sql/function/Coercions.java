package dev.coppice.sql.function;

import static dev.coppice.type.ScalarType.BIGNUMERIC;
import static dev.coppice.type.ScalarType.BOOL;
import static dev.coppice.type.ScalarType.DATE;
import static dev.coppice.type.ScalarType.DATETIME;
import static dev.coppice.type.ScalarType.FLOAT64;
import static dev.coppice.type.ScalarType.INT64;
import static dev.coppice.type.ScalarType.JSON;
import static dev.coppice.type.ScalarType.NUMERIC;
import static dev.coppice.type.ScalarType.STRING;
import static dev.coppice.type.ScalarType.TIME;
import static dev.coppice.type.ScalarType.TIMESTAMP;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Operand.Form;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.SqlLiterals;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * These are GoogleSQL's conversion rules: what changes type silently, what CAST allows, and what types have in common.
 */
public final class Coercions {
    private static final Set<Type> CALENDAR_TYPES = Set.of(DATE, TIME, DATETIME, TIMESTAMP);

    private Coercions() {}

    /** Whether any expression of one type may stand where the other is wanted. */
    public static boolean coerces(Type from, Type to) {
        if (from instanceof ScalarType source && to instanceof ScalarType target) {
            return source == target
                    || (source == DATE && target == DATETIME)
                    || (source.isNumber() && target.isNumber() && source.compareTo(target) < 0);
        }
        return from.isEquivalentTo(to) || fieldsMatch(from, to, Coercions::coerces);
    }

    /** Whether the operand may stand where the type is wanted. Literals go further than other expressions. */
    public static boolean coerces(Operand operand, Type to) {
        Type from = operand.type();
        return switch (operand.form()) {
            case UNTYPED -> true;
            case KEYWORD -> false;
            case TYPED, COLLATED -> coerces(from, to);
            case LITERAL ->
                coerces(from, to)
                        || (from == STRING && CALENDAR_TYPES.contains(to))
                        || (from == FLOAT64 && isDecimal(to));
            case CONSTRUCTOR ->
                hasShapeOf(operand, to)
                        && IntStream.range(0, operand.parts().size())
                                .allMatch(i -> coerces(operand.parts().get(i), partType(to, i)));
        };
    }

    /** The operand as a type that it {@linkplain #coerces(Operand, Type) coerces} to. Literals stay literals. */
    public static Expr coerce(Operand operand, Type to) {
        Expr expr = operand.expr();
        if (operand.undeclared() != null) {
            operand.undeclared().useAs(to);
        }
        if (expr.type().equals(to)) {
            return expr;
        }
        if (operand.form() == Form.UNTYPED && expr instanceof Expr.Call call) {
            return new Expr.Call(call.function(), call.arguments(), to, call.safe());
        }
        if (operand.form() == Form.CONSTRUCTOR) {
            List<Expr> parts = IntStream.range(0, operand.parts().size())
                    .mapToObj(i -> coerce(operand.parts().get(i), partType(to, i)))
                    .toList();
            return to instanceof ArrayType array
                    ? new Expr.MakeArray(parts, array)
                    : new Expr.MakeStruct(parts, (StructType) to);
        }
        return expr instanceof Literal literal ? convert(operand, literal, to) : Expr.Cast.to(to, expr);
    }

    private static Expr convert(Operand operand, Literal literal, Type to) {
        Object value = literal.value();
        if (value == null) {
            return Literal.nullOf(to);
        }
        if (!(to instanceof ScalarType target)) {
            return Expr.Cast.to(to, literal);
        }
        if (value instanceof LocalDate date) {
            return new Literal(to, date.atStartOfDay());
        }
        try {
            String text = operand.digits() != null ? operand.digits() : ValueText.format(literal.type(), value);
            return new Literal(to, target.parse(text, operand.zone().id()));
        } catch (CoppiceException e) {
            CoppiceException failure = CoppiceException.invalidQuery(
                    "Could not cast literal " + SqlLiterals.of(literal.type(), value) + " to type " + to.sql());
            throw operand.position() == null ? failure : failure.at(operand.position());
        }
    }

    /** Whether CAST accepts this pair of types. */
    public static boolean casts(Type from, Type to) {
        if (!(from instanceof ScalarType source && to instanceof ScalarType target)) {
            return from.isEquivalentTo(to) || fieldsMatch(from, to, Coercions::casts);
        }
        if (source == target || source == JSON || target == JSON) {
            return source == target;
        }
        return source == STRING
                || target == STRING
                || switch (source) {
                    case BOOL -> target == INT64;
                    case INT64 -> target == BOOL || target.isNumber();
                    case NUMERIC, BIGNUMERIC, FLOAT64 -> target.isNumber();
                    case DATE -> target == DATETIME || target == TIMESTAMP;
                    case DATETIME, TIMESTAMP -> CALENDAR_TYPES.contains(target);
                    case STRING, BYTES, TIME, INTERVAL, JSON -> false;
                };
    }

    /** CAST or SAFE_CAST. It throws where the types do not allow one. */
    public static Expr cast(Operand operand, Type to, boolean safe, DefaultZone zone) {
        boolean mayFail = operand.type() == STRING || (safe && operand.form() != Form.UNTYPED);
        if (coerces(operand, to) && !mayFail) {
            return coerce(operand, to);
        }
        if (operand.form() == Form.CONSTRUCTOR && hasShapeOf(operand, to) && !casts(operand.type(), to)) {
            List<Operand> parts = IntStream.range(0, operand.parts().size())
                    .mapToObj(i -> Operand.of(cast(operand.parts().get(i), partType(to, i), safe, zone)))
                    .toList();
            return coerce(Operand.constructor(operand.expr(), parts), to);
        }
        if (!casts(operand.type(), to)) {
            String arrays = operand.type() instanceof ArrayType && to instanceof ArrayType
                    ? "Casting between arrays with incompatible element types is not supported: "
                    : "";
            throw CoppiceException.invalidQuery(
                    arrays + "Invalid cast from " + operand.type().sql() + " to " + to.sql());
        }
        return zone.cast(operand.expr(), to, safe);
    }

    /** The most specific type that all the operands coerce to. That of no typed operand at all is INT64. */
    public static Optional<Type> supertype(List<Operand> operands) {
        List<Operand> typed = operands.stream()
                .filter(operand -> operand.form() != Form.UNTYPED)
                .toList();
        if (typed.isEmpty()) {
            return Optional.of(INT64);
        }
        if (typed.get(0).type() instanceof StructType first) {
            return structSupertype(first, typed);
        }
        // A literal gives way to the others, so a NUMERIC column and 1.5 make NUMERIC.
        return typed.stream()
                .sorted(Comparator.comparing(Operand::isUntyped).thenComparing(operand -> operand.form() != Form.TYPED))
                .map(Operand::type)
                .distinct()
                .filter(candidate -> typed.stream().allMatch(operand -> coerces(operand, candidate)))
                .findFirst();
    }

    private static Optional<Type> structSupertype(StructType first, List<Operand> structs) {
        if (!structs.stream().allMatch(struct -> fieldsMatch(struct.type(), first, (from, to) -> true))) {
            return Optional.empty();
        }
        List<StructType.Field> fields = new ArrayList<>();
        for (StructType.Field field : first.fields()) {
            int index = fields.size();
            Optional<Type> type = supertype(
                    structs.stream().map(struct -> field(struct, index)).toList());
            if (type.isEmpty()) {
                return type;
            }
            fields.add(new StructType.Field(field.name(), type.get()));
        }
        return Optional.of(new StructType(fields));
    }

    private static Operand field(Operand struct, int index) {
        return struct.form() == Form.CONSTRUCTOR
                ? struct.parts().get(index)
                : Operand.of(new Expr.Field(struct.expr(), index));
    }

    static boolean isDecimal(Type type) {
        return type == NUMERIC || type == BIGNUMERIC;
    }

    private static boolean hasShapeOf(Operand constructor, Type type) {
        return constructor.type() instanceof ArrayType
                ? type instanceof ArrayType
                : fieldsMatch(constructor.type(), type, (from, to) -> true);
    }

    private static Type partType(Type whole, int index) {
        return whole instanceof ArrayType array ? array.element() : ((StructType) whole).typeAt(index);
    }

    private static boolean fieldsMatch(Type from, Type to, BiPredicate<Type, Type> test) {
        return from instanceof StructType source
                && to instanceof StructType target
                && source.fields().size() == target.fields().size()
                && IntStream.range(0, source.fields().size())
                        .allMatch(i -> test.test(source.typeAt(i), target.typeAt(i)));
    }
}
