package dev.coppice.engine.duckdb;

import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.library.Casts;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * How the size of a result follows from its operands. A weight is a bound that is known before the query runs: a small
 * stored value weighs 1, and so do {@link #BYTES_PER_WEIGHT} bytes of anything that the query makes.
 */
enum Growth {
    /** It makes nothing new, and gives an operand or a part of one. */
    PICKS,
    JOINS,
    COPIES,
    ENCODES,
    /** Into an array of pieces, each of which takes room however short it is. */
    SPLITS,
    /** It gives little, and copies nothing on the way. */
    READS,
    /** The last operand may limit the length. */
    CUTS,
    REPLACES,
    PADS,
    DELIMITS,
    COUNTS,
    /** By any amount, in Java, which counts what it makes. */
    INFLATES,
    OTHER;

    static final int BYTES_PER_WEIGHT = 64;
    static final int BYTES_PER_CHARACTER = 4;

    /** A piece takes 16 bytes in a list, which doubles as it grows and is copied then. */
    static final int BYTES_PER_PIECE = 40;

    static final double UNBOUNDED = Double.POSITIVE_INFINITY;
    private static final Set<String> CATCHING = Set.of("IFERROR", "ISERROR", "NULLIFERROR");

    static Growth of(Expr expr) {
        if (expr instanceof Expr.Cast cast && !cast.operand().type().isEquivalentTo(cast.type())) {
            return OTHER;
        }
        if (!(expr instanceof Expr.Call call)) {
            return expr instanceof Expr.MakeArray ? JOINS : PICKS;
        }
        if (call.is(Operator.CONCATENATE)) {
            return JOINS;
        }
        if (catches(call) || call.is(Operator.ARRAY_OFFSET) || call.is(Operator.ARRAY_ORDINAL)) {
            return PICKS;
        }
        if (call.type() == ScalarType.BOOL && call.function().startsWith("$")) {
            return READS;
        }
        return switch (call.function()) {
            case "ERROR" -> PICKS;
            case "LENGTH", "CHAR_LENGTH", "BYTE_LENGTH", "ARRAY_LENGTH", "MD5", "SHA1", "SHA256" -> READS;
            case "STARTS_WITH", "ENDS_WITH", "STRPOS", "INSTR", "REGEXP_CONTAINS" -> READS;
            case "IF", "IFNULL", "COALESCE", "NULLIF", "ARRAY_FIRST", "ARRAY_LAST" -> PICKS;
            case "CONCAT", "ARRAY_CONCAT" -> JOINS;
            case "LOWER", "UPPER", "REVERSE", "TRIM", "LTRIM", "RTRIM", "ARRAY_REVERSE" -> COPIES;
            case "SPLIT", "REGEXP_EXTRACT_ALL" -> SPLITS;
            case "TO_HEX", "TO_BASE64" -> ENCODES;
            case "SUBSTR", "LEFT", "RIGHT" -> CUTS;
            case "REPLACE", "REGEXP_REPLACE" -> REPLACES;
            case "LPAD", "RPAD" -> PADS;
            case "ARRAY_TO_STRING" -> DELIMITS;
            case "GENERATE_ARRAY" -> COUNTS;
            case "REPEAT", "FORMAT", "GENERATE_DATE_ARRAY", "GENERATE_TIMESTAMP_ARRAY" -> INFLATES;
            default -> OTHER;
        };
    }

    /** Whether it catches the errors of its first argument, which therefore cannot be worked out beforehand. */
    static boolean catches(Expr.Call call) {
        return CATCHING.contains(call.function());
    }

    /** Whether DuckDB makes it, in a size that can be worked out beforehand. */
    boolean isMeasured(Expr expr) {
        Expr step = expr instanceof Expr.Cast cast ? Casts.asCall(cast) : expr;
        return this != PICKS
                && this != INFLATES
                && this != READS
                && (this != OTHER || !expr.children().stream().map(Expr::type).allMatch(GuardSql::isSmall))
                && !(step instanceof Expr.Call call
                        && Functions.bind(call).template().text().equals(Template.JAVA.text()));
    }

    double weight(Expr expr, ToDoubleFunction<Expr> weights) {
        List<Expr> operands = expr.children();
        double all = operands.stream().mapToDouble(weights).sum();
        return switch (this) {
            case PICKS ->
                expr instanceof Expr.MakeStruct
                        ? all
                        : operands.stream().mapToDouble(weights).max().orElse(0);
            case JOINS, COPIES -> all;
            case ENCODES, OTHER -> 2 * all;
            case SPLITS -> 4 * all;
            case READS -> 1;
            case CUTS -> Math.min(all, hasLength(expr) ? ofCharacters(operands.get(operands.size() - 1)) : UNBOUNDED);
            case REPLACES -> times(weights.applyAsDouble(operands.get(0)), replacementFactor((Expr.Call) expr));
            case PADS -> ofCharacters(operands.get(1));
            case DELIMITS -> times(weights.applyAsDouble(operands.get(0)), 1 + lengthOfAll(operands) / Long.BYTES);
            case COUNTS -> ofSeries(operands);
            case INFLATES -> UNBOUNDED;
        };
    }

    /** Of a call that {@link #CUTS}. */
    static boolean hasLength(Expr call) {
        return !((Expr.Call) call).function().equals("SUBSTR")
                || call.children().size() == 3;
    }

    private static double times(double weight, double factor) {
        return factor == UNBOUNDED ? UNBOUNDED : weight * factor;
    }

    /** A pattern may match the empty string, once more than there are characters. */
    private static double replacementFactor(Expr.Call call) {
        double added = length(call.argument(2));
        return call.function().equals("REPLACE") && length(call.argument(1)) < UNBOUNDED
                ? Math.max(1, added / Math.max(1, length(call.argument(1))))
                : 1 + added;
    }

    private static double lengthOfAll(List<Expr> operands) {
        return operands.stream().skip(1).mapToDouble(Growth::length).sum();
    }

    private static double length(Expr text) {
        return text instanceof Expr.Literal literal && literal.value() instanceof String value
                ? value.length()
                : UNBOUNDED;
    }

    private static double ofCharacters(Expr count) {
        return Math.abs(number(count)) * BYTES_PER_CHARACTER / BYTES_PER_WEIGHT;
    }

    private static double ofSeries(List<Expr> operands) {
        return operands.stream().allMatch(operand -> number(operand) < UNBOUNDED)
                ? (Math.abs(number(operands.get(1)) - number(operands.get(0))) + 1) * Long.BYTES / BYTES_PER_WEIGHT
                : UNBOUNDED;
    }

    private static double number(Expr expr) {
        return expr.type() == ScalarType.INT64
                        && expr instanceof Expr.Literal literal
                        && literal.value() instanceof Long value
                ? (double) value
                : UNBOUNDED;
    }
}
