package dev.coppice.sql.function.json;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.FloatText;
import dev.coppice.type.JsonText;
import dev.coppice.type.JsonText.WideNumbers;
import dev.coppice.type.ScalarType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** This family converts JSON to and from SQL's values. */
public final class JsonConverters extends Family {
    static final Parameter<JsonNode> TREE = JSON.as(JsonText::parse);

    // DuckDB converts the canonical text of a value that has the wanted type already.
    private static final String WHEN_BOOL = "WHEN $1 IN ('true', 'false') THEN $1 = 'true'";
    private static final String WHEN_STRING = "WHEN $1 LIKE '\"%\"' AND NOT contains($1, '\\') THEN $1[2:-2]";
    private static final String WHEN_INTEGER = "WHEN TRY_CAST($1 AS BIGINT)::VARCHAR = $1 THEN $1::BIGINT";
    private static final String WHEN_NUMBER = "WHEN $1 BETWEEN '-' AND ':' THEN $1::DOUBLE";

    public JsonConverters() {
        super("Converting JSON");
    }

    @Override
    protected void declare() {
        scalar(
                        "PARSE_JSON",
                        takes(STRING, wideNumbers("exact"))
                                .returns(JSON)
                                .java((text, mode) -> mode == WideNumbers.EXACT
                                        ? JsonText.canonical(text)
                                        : JsonText.format(JsonText.parse(text, mode))))
                .with(Trait.PARSES_TEXT);
        scalar(
                "TO_JSON",
                takes(ANY, BOOL.option("stringify_wide_numbers", false))
                        .returns(JSON)
                        .javaOverNulls(row -> row.value(1) == null
                                ? null
                                : JsonText.format(JsonEncoder.tree(row.type(0), row.value(0), row.get(1, BOOL)))));
        scalar(
                "TO_JSON_STRING",
                takes(ANY, BOOL.orElse(false))
                        .returns(STRING)
                        .template(EncoderSql::of)
                        .javaOverNulls(row -> row.value(1) == null
                                ? null
                                : JsonEncoder.text(row.type(0), row.value(0), row.get(1, BOOL))));
        scalar(
                "JSON_TYPE",
                takes(TREE)
                        .returns(STRING)
                        .sql(
                                orJava(
                                        "WHEN $1 >= '{' THEN 'object' WHEN starts_with($1, 'n') THEN 'null' WHEN $1 >= 'f' THEN 'boolean'"
                                                + " WHEN $1 >= '[' THEN 'array' WHEN $1 >= '-' THEN 'number' WHEN $1 >= '\"' THEN 'string'"))
                        .java(json -> json.getNodeType().name().toLowerCase(Locale.ROOT)));

        scalar(
                "BOOL",
                takes(TREE)
                        .returns(BOOL)
                        .sql(orJava(WHEN_BOOL))
                        .java(json ->
                                expect(json, json.isBoolean(), "a boolean").booleanValue()));
        scalar(
                "STRING",
                takes(TREE)
                        .returns(STRING)
                        .sql(orJava(WHEN_STRING))
                        .java(json -> expect(json, json.isString(), "a string").stringValue()));
        scalar("INT64", takes(TREE).returns(INT64).sql(orJava(WHEN_INTEGER)).java(JsonConverters::toInt64));
        scalar(
                "FLOAT64",
                takes(TREE, wideNumbers("round"))
                        .returns(FLOAT64)
                        .sql(call -> call.argument(1).equals(Literal.of("round")) ? orJava(WHEN_NUMBER) : "$java")
                        .java(JsonConverters::toFloat64));

        scalar("LAX_BOOL", takes(TREE).returns(BOOL).sql(orJava(WHEN_BOOL)).java(JsonConverters::laxBool));
        scalar(
                "LAX_STRING",
                takes(TREE).returns(STRING).sql(orJava(WHEN_STRING)).java(JsonConverters::laxString));
        scalar("LAX_INT64", takes(TREE).returns(INT64).sql(orJava(WHEN_INTEGER)).java(JsonConverters::laxInt64));
        scalar(
                "LAX_FLOAT64",
                takes(TREE).returns(FLOAT64).sql(orJava(WHEN_NUMBER)).java(json -> lax(ScalarType.FLOAT64, json)));
    }

    private static String orJava(String branch) {
        return "CASE " + branch + " WHEN $1 IS NOT NULL THEN $java END";
    }

    private static Parameter<WideNumbers> wideNumbers(String otherwise) {
        return STRING.option("wide_number_mode", otherwise).as(mode -> switch (mode) {
            case "exact" -> WideNumbers.EXACT;
            case "round" -> WideNumbers.ROUND;
            default -> throw CoppiceException.invalidQuery("Invalid `wide_number_mode` specified: " + mode);
        });
    }

    private static JsonNode expect(JsonNode json, boolean isRight, String kind) {
        if (!isRight) {
            throw CoppiceException.invalidQuery("The provided JSON input is not " + kind);
        }
        return json;
    }

    private static long toInt64(JsonNode json) {
        try {
            return exactly(expect(json, json.isNumber(), "an integer")).longValueExact();
        } catch (ArithmeticException inexact) {
            throw CoppiceException.invalidQuery(
                    "The provided JSON number: " + JsonText.format(json) + " cannot be converted to an integer");
        }
    }

    private static double toFloat64(JsonNode json, WideNumbers mode) {
        BigDecimal exact = exactly(expect(json, json.isNumber(), "a number"));
        if (mode == WideNumbers.EXACT && new BigDecimal(exact.doubleValue()).compareTo(exact) != 0) {
            throw CoppiceException.invalidQuery(
                    "JSON number: " + exact + " cannot be converted to FLOAT64 without loss of precision");
        }
        return json.isDouble() ? json.doubleValue() : exact.doubleValue();
    }

    private static BigDecimal exactly(JsonNode number) {
        return number.isDouble() ? new BigDecimal(number.doubleValue()) : number.decimalValue();
    }

    private static @Nullable Object laxBool(JsonNode json) {
        return json.isNumber() ? Boolean.valueOf(exactly(json).signum() != 0) : lax(ScalarType.BOOL, json);
    }

    private static @Nullable String laxString(JsonNode json) {
        if (json.isContainer() || json.isNull()) {
            return null;
        }
        return json.isDouble() ? FloatText.shortest(json.doubleValue()) : json.asString();
    }

    private static @Nullable Long laxInt64(JsonNode json) {
        if (json.isBoolean()) {
            return json.booleanValue() ? 1L : 0L;
        }
        if (lax(ScalarType.BIGNUMERIC, json) instanceof BigDecimal number) {
            BigDecimal whole = number.setScale(0, RoundingMode.HALF_UP);
            return whole.unscaledValue().bitLength() < Long.SIZE ? whole.longValue() : null;
        }
        return null;
    }

    /** A scalar's text as CAST reads it, or NULL. */
    private static @Nullable Object lax(ScalarType type, JsonNode json) {
        String text = laxString(json);
        try {
            return text == null ? null : type.parse(text);
        } catch (CoppiceException unreadable) {
            return null;
        }
    }
}
