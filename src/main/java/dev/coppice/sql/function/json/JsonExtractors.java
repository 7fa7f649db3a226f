package dev.coppice.sql.function.json;

import com.google.common.primitives.Ints;
import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.json.JsonPath.Dialect;
import dev.coppice.sql.function.json.JsonPath.Mode;
import dev.coppice.sql.function.json.JsonPath.Step;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.JsonText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** This family takes parts out of JSON values, and out of strings that hold JSON. */
public final class JsonExtractors extends Family {
    private static final String QUERY = "JSON_QUERY";

    public JsonExtractors() {
        super("Reading JSON");
    }

    @Override
    protected void declare() {
        extractors(Dialect.STANDARD, QUERY, "JSON_VALUE", "JSON_QUERY_ARRAY", "JSON_VALUE_ARRAY");
        extractors(
                Dialect.LEGACY,
                "JSON_EXTRACT",
                "JSON_EXTRACT_SCALAR",
                "JSON_EXTRACT_ARRAY",
                "JSON_EXTRACT_STRING_ARRAY");
        sharingAParse(STRING, JsonExtractors::textUnlessNull);
        sharingAParse(JSON, JsonScanner::text);
        operator(
                Operator.JSON_SUBSCRIPT,
                "[]",
                takes(JSON, INT64)
                        .returns(JSON)
                        .template(JsonSql::element)
                        .java((json, index) -> json.startsWith("[")
                                ? JsonScanner.at(
                                        json, List.of(new Step("", Ints.saturatedCast(index), true)), JsonScanner::text)
                                : null),
                takes(JSON, STRING)
                        .returns(JSON)
                        .rewrite((call, context) -> member(call))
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
                extractor(STRING, STRING, dialect, STRING, JsonExtractors::textUnlessNull)
                        .template(call -> JsonSql.query(call, dialect)),
                takes(JSON, STRING)
                        .returns(JSON)
                        .rewrite((call, context) -> inOneStep(call, dialect))
                        .template(call -> JsonSql.query(call, dialect))
                        .java((json, path) -> query(json, JsonPath.parse(path, dialect))));
        Parameter<String> wholeByDefault = STRING.orElse("$");
        for (Parameter<String> input : List.of(STRING, JSON)) {
            scalar(
                    value,
                    extractor(input, wholeByDefault, dialect, STRING, JsonScanner::scalar)
                            .template(call -> JsonSql.value(call, dialect)));
            scalar(
                    queryArray,
                    extractor(
                                    input,
                                    wholeByDefault,
                                    dialect,
                                    arrayOf(input),
                                    parser -> JsonScanner.elements(parser, false))
                            .template(call -> JsonSql.queryArray(call, dialect)));
            scalar(
                    valueArray,
                    extractor(
                                    input,
                                    wholeByDefault,
                                    dialect,
                                    arrayOf(STRING),
                                    parser -> JsonScanner.elements(parser, true))
                            .template(call -> JsonSql.valueArray(call, dialect)));
        }
    }

    private void sharingAParse(Parameter<String> input, Function<JsonParser, @Nullable Object> query) {
        scalar(
                SharedParses.PARTS,
                takes(input, STRING.repeated()).returns(arrayOf(STRING)).sql(JsonSql::parts));
        for (String name : List.of(SharedParses.VALUE, SharedParses.FLOAT_TEXT)) {
            scalar(
                    name,
                    among(input, STRING, JsonScanner::scalar).template(call -> JsonSql.value(call, Dialect.STANDARD)));
        }
        scalar(SharedParses.QUERY, among(input, input, query).template(call -> JsonSql.query(call, Dialect.STANDARD)));
    }

    /** Java does not look at the parts, which are NULL where DuckDB could not read the document. */
    private static Overload<?> among(
            Parameter<String> input, Parameter<String> result, Function<JsonParser, @Nullable Object> reader) {
        return takes(input, STRING, arrayOf(STRING), INT64)
                .returns(result)
                .javaOverNulls(row -> row.value(0) instanceof String json
                        ? JsonScanner.at(
                                json,
                                JsonPath.parse(row.get(1, STRING), Dialect.STANDARD)
                                        .steps(),
                                reader)
                        : null);
    }

    private static @Nullable String textUnlessNull(JsonParser parser) {
        return parser.currentToken() == JsonToken.VALUE_NULL ? null : JsonScanner.text(parser);
    }

    private static Overload<?> extractor(
            Parameter<String> input,
            Parameter<String> jsonPath,
            Dialect dialect,
            Parameter<?> result,
            Function<JsonParser, @Nullable Object> reader) {
        return takes(input, jsonPath)
                .returns(result)
                .rewrite((call, context) -> inOneStep(call, dialect))
                .java((json, path) -> JsonScanner.at(
                        json, JsonPath.parse(path, dialect).strict().steps(), reader));
    }

    /** A constant key is a path, unless a path would also take it for an index. */
    private static Expr member(BoundCall call) {
        return call.constant(1, String.class)
                .filter(key -> Ints.tryParse(key) == null)
                .map(key -> at(QUERY, call, List.of(new Step(key, -1, false))))
                .orElseGet(() -> unchanged(call));
    }

    /** A part of a part is taken from the whole, which is then parsed once. */
    private static Expr inOneStep(BoundCall call, Dialect dialect) {
        return call.constant(1, String.class)
                .filter(text ->
                        dialect == Dialect.STANDARD && !pathTo(call.argument(0)).isEmpty())
                .flatMap(text -> JsonPath.ifStrict(text, dialect))
                .map(path -> at(call.function().name(), call, path.steps()))
                .orElseGet(() -> unchanged(call));
    }

    private static Expr at(String function, BoundCall call, List<Step> steps) {
        List<Step> before = pathTo(call.argument(0));
        Expr whole = before.isEmpty() ? call.argument(0) : ((Expr.Call) call.argument(0)).argument(0);
        JsonPath path = new JsonPath(
                Mode.STRICT, Stream.concat(before.stream(), steps.stream()).toList());
        return new Expr.Call(function, List.of(whole, Literal.of(path.text())), call.type(), call.safe());
    }

    /** The steps by which the value is taken out of another JSON value, if they are known. */
    private static List<Step> pathTo(Expr value) {
        return value instanceof Expr.Call call
                        && call.function().equals(QUERY)
                        && call.type() == ScalarType.JSON
                        && call.argument(1) instanceof Literal literal
                        && literal.value() instanceof String text
                ? JsonPath.ifStrict(text, Dialect.STANDARD).map(JsonPath::steps).orElse(List.of())
                : List.of();
    }

    private static Expr unchanged(BoundCall call) {
        return new Expr.Call(call.function().name(), call.arguments(), call.type(), call.safe());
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
