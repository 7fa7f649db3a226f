package dev.coppice.sql.function.json;

import com.google.common.primitives.Ints;
import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.json.JsonPath.Dialect;
import dev.coppice.sql.function.json.JsonPath.Mode;
import dev.coppice.sql.function.json.JsonPath.Step;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.JsonText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** This family takes parts out of JSON values, and out of strings that hold JSON. */
public final class JsonExtractors extends Family {

    public JsonExtractors() {
        super("Reading JSON");
    }

    @Override
    protected void declare() {
        extractors(Dialect.STANDARD, "JSON_QUERY", "JSON_VALUE", "JSON_QUERY_ARRAY", "JSON_VALUE_ARRAY");
        extractors(
                Dialect.LEGACY,
                "JSON_EXTRACT",
                "JSON_EXTRACT_SCALAR",
                "JSON_EXTRACT_ARRAY",
                "JSON_EXTRACT_STRING_ARRAY");
        operator(
                Operator.JSON_SUBSCRIPT,
                "[]",
                takes(JSON, INT64)
                        .returns(JSON)
                        .java((json, index) -> json.startsWith("[")
                                ? JsonScanner.at(
                                        json, List.of(new Step("", Ints.saturatedCast(index), true)), JsonScanner::text)
                                : null),
                takes(JSON, STRING)
                        .returns(JSON)
                        .java((json, key) ->
                                JsonScanner.at(json, List.of(new Step(key, -1, false)), JsonScanner::text)));
        scalar(
                "JSON_KEYS",
                takes(JSON, INT64.orElse(null).named("max_depth"), STRING.option("mode", "strict"))
                        .returns(arrayOf(STRING))
                        .javaOverNulls(row -> row.value(0) == null || row.value(2) == null
                                ? null
                                : keys(
                                        row.get(0, JSON),
                                        row.value(1) == null ? Long.MAX_VALUE : row.get(1, INT64),
                                        row.get(2, STRING))));
    }

    private void extractors(Dialect dialect, String query, String value, String queryArray, String valueArray) {
        scalar(
                query,
                extractor(
                        STRING,
                        STRING,
                        dialect,
                        STRING,
                        parser -> parser.currentToken() == JsonToken.VALUE_NULL ? null : JsonScanner.text(parser)),
                takes(JSON, STRING).returns(JSON).java((json, path) -> query(json, JsonPath.parse(path, dialect))));
        Parameter<String> wholeByDefault = STRING.orElse("$");
        for (Parameter<String> input : List.of(STRING, JSON)) {
            scalar(
                    value,
                    extractor(input, wholeByDefault, dialect, STRING, JsonScanner::scalar)
                            .template(call -> scalarSql(call, dialect)));
            scalar(
                    queryArray,
                    extractor(
                            input,
                            wholeByDefault,
                            dialect,
                            arrayOf(input),
                            parser -> JsonScanner.elements(parser, false)));
            scalar(
                    valueArray,
                    extractor(
                            input,
                            wholeByDefault,
                            dialect,
                            arrayOf(STRING),
                            parser -> JsonScanner.elements(parser, true)));
        }
    }

    private static Overload<?> extractor(
            Parameter<String> input,
            Parameter<String> jsonPath,
            Dialect dialect,
            Parameter<?> result,
            Function<JsonParser, @Nullable Object> reader) {
        return takes(input, jsonPath)
                .returns(result)
                .java((json, path) -> JsonScanner.at(
                        json, JsonPath.parse(path, dialect).strict().steps(), reader));
    }

    /** DuckDB respells fractions, and fails on malformed text. */
    private static Template scalarSql(BoundCall call, Dialect dialect) {
        String found = "invoke(lambda v: CASE WHEN v IS NULL OR v[1] IN ('{', '[', 'n') THEN NULL"
                + " WHEN v[1] = '\"' AND NOT contains(v, '\\') THEN v[2:-2]"
                + " WHEN regexp_full_match(v, '-?[0-9]+|true|false') AND (v <> '0' OR NOT contains($1, '-0'))"
                + " THEN v ELSE $java END,"
                + " CAST(json_extract($1, $x1) AS VARCHAR))";
        String sql = call.argumentType(0) == ScalarType.JSON
                ? found
                : "CASE WHEN NOT json_valid($1) THEN $java ELSE " + found + " END";
        try {
            return call.constant(1, String.class)
                    .map(path -> Template.of(
                            sql,
                            Literal.of(JsonPath.parse(path, dialect).strict().pointer())))
                    .orElse(Template.JAVA);
        } catch (CoppiceException invalidPath) {
            return Template.JAVA;
        }
    }

    private static @Nullable Object query(String json, JsonPath path) {
        return path.mode() == Mode.STRICT
                ? JsonScanner.at(json, path.steps(), JsonScanner::text)
                : JsonText.format(JsonNodeFactory.instance.arrayNode().addAll(path.findAll(JsonText.parse(json))));
    }

    private static List<String> keys(String json, long depth, String mode) {
        if (depth < 1) {
            throw CoppiceException.invalidQuery("max_depth must be positive.");
        }
        if (!mode.matches("(?i)strict|lax|lax recursive")) {
            throw CoppiceException.invalidQuery("Invalid JSON mode specified: " + mode);
        }
        Set<String> keys = new TreeSet<>((left, right) -> Values.compare(ScalarType.STRING, left, right));
        collectKeys(JsonText.parse(json), "", depth, Mode.named(mode), keys);
        return List.copyOf(keys);
    }

    private static void collectKeys(JsonNode node, String prefix, long depth, Mode mode, Set<String> keys) {
        if (node.isArray() && mode != Mode.STRICT) {
            node.valueStream()
                    .filter(element -> mode == Mode.LAX_RECURSIVE || !element.isArray())
                    .forEach(element -> collectKeys(element, prefix, depth, mode, keys));
        } else if (depth > 0) {
            node.forEachEntry((key, child) -> {
                StringBuilder path = new StringBuilder(prefix);
                if (key.matches("[\\p{L}\\p{N}_\\-:\\s]+")) {
                    path.append(key);
                } else {
                    JsonText.quote(key, path);
                }
                keys.add(path.toString());
                collectKeys(child, path + ".", depth - 1, mode, keys);
            });
        }
    }
}
