package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.CallContext;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.function.ValueTest;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ScalarType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The logical operators, LIKE, concatenation and subscripts. */
final class Operators extends Family {

    Operators() {
        super("Operators");
    }

    @Override
    protected void declare() {
        for (Operator connective : List.of(Operator.AND, Operator.OR)) {
            operator(
                            connective,
                            connective.name(),
                            takes(BOOL, BOOL, BOOL.repeated())
                                    .returns(BOOL)
                                    .portable(call -> call.marks(1, " " + connective + " ")))
                    .with(Trait.NEVER_FAILS);
        }
        operator(Operator.NOT, "NOT", takes(BOOL).returns(BOOL).portable("NOT $1"))
                .with(Trait.NEVER_FAILS);
        operator(Operator.IS_NULL, "IS NULL", takes(ANY).returns(BOOL).portable("$1 IS NULL"))
                .with(Trait.NEVER_FAILS, Trait.NEVER_COMPARES);
        operator(Operator.IS_TRUE, "IS TRUE", takes(BOOL).returns(BOOL).portable("$1 IS NOT DISTINCT FROM true"))
                .with(Trait.NEVER_FAILS);
        operator(Operator.IS_FALSE, "IS FALSE", takes(BOOL).returns(BOOL).portable("$1 IS NOT DISTINCT FROM false"))
                .with(Trait.NEVER_FAILS);
        operator(
                        Operator.LIKE,
                        "LIKE",
                        takes(STRING, STRING)
                                .returns(BOOL)
                                .template(Operators::like)
                                .spark(Operators::likeOnSpark)
                                .java(Wildcards::matches),
                        takes(BYTES, BYTES).returns(BOOL).java(Wildcards::matches))
                .with(Trait.STRICT, ValueTest.MATCHES_LIKE);
        operator(
                        Operator.CONCATENATE,
                        "||",
                        takes(STRING, STRING).returns(STRING).portable("$1 || $2"),
                        takes(BYTES, BYTES).returns(BYTES).portable("$1 || $2"),
                        takes(arrayOf(T), arrayOf(T))
                                .returns(arrayOf(T))
                                .sql("CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN list_concat($1, $2) END")
                                .spark("concat($1, $2)"),
                        takes(PRINTABLE, PRINTABLE).returns(STRING).rewrite(Operators::concatenateAsText))
                .with(Trait.NEVER_COMPARES, ValueGrowth.JOINS);
        subscript(Operator.ARRAY_OFFSET, "OFFSET", 0);
        subscript(Operator.ARRAY_ORDINAL, "ORDINAL", 1);
    }

    private static Template like(BoundCall call) {
        String pattern = call.constant(1, String.class).orElse("\\\\");
        if (pattern.endsWith("\\") != pattern.endsWith("\\\\")) {
            return Template.JAVA;
        }
        // DuckDB backtracks at each % of a pattern that is not made of % and plain text alone.
        boolean backtracks = pattern.contains("_") || pattern.contains("\\");
        if (backtracks && pattern.chars().filter(c -> c == '%').count() > 2) {
            return Wildcards.asRegex(pattern)
                    .map(regex -> Template.of("regexp_full_match($1, $x1)", Expr.Literal.of(regex)))
                    .orElse(Template.JAVA);
        }
        return Template.of(pattern.contains("\\") ? "$1 LIKE $2 ESCAPE '\\'" : "$1 LIKE $2");
    }

    /** Spark has other rules for escapes, counts some letters twice, and backtracks at each %. */
    private static String likeOnSpark(BoundCall call) {
        return call.constant(1, String.class)
                .filter(pattern ->
                        pattern.codePoints().allMatch(point -> point != '\\' && Character.isBmpCodePoint(point)))
                .filter(pattern -> pattern.chars().filter(c -> c == '%').count() <= 3)
                .map(pattern -> "$1 LIKE $2")
                .orElse("$java");
    }

    private static Expr concatenateAsText(BoundCall call, CallContext context) {
        return Functions.call(
                Operator.CONCATENATE.function(),
                context.zone().cast(call.argument(0), ScalarType.STRING, false),
                context.zone().cast(call.argument(1), ScalarType.STRING, false));
    }

    private void subscript(Operator operator, String word, int first) {
        String inside = "CASE WHEN $2 >= " + first + " AND $2 < len($1) + " + first + " THEN list_extract($1, $2 + "
                + (1 - first) + ")";
        String outside =
                " WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN fail('Array index ' || $2 || ' is out of bounds ('"
                        + " || CASE WHEN $2 < " + first + " THEN 'underflow)' ELSE 'overflow)' END)";
        operator(
                        operator,
                        "[" + word + "()]",
                        takes(arrayOf(T), INT64)
                                .returns(T)
                                .sql(call -> inside + (call.safe() ? "" : outside) + " END")
                                .spark(call -> "CASE WHEN $2 >= " + first + " AND $2 < size($1) + " + first
                                        + " THEN get($1, try_cast($2 - " + first + " AS INT))"
                                        + (call.safe() ? "" : " ELSE $java")
                                        + " END")
                                .java((array, index) -> element(array, index, first)))
                .with(Trait.NEVER_COMPARES, ValueGrowth.PICKS);
    }

    private static @Nullable Object element(List<@Nullable Object> array, long index, int first) {
        if (index < first || index - first >= array.size()) {
            throw CoppiceException.invalidQuery(
                    "Array index " + index + " is out of bounds (" + (index < first ? "underflow)" : "overflow)"));
        }
        return array.get((int) (index - first));
    }
}
