package dev.coppice.sql.function.json;

import com.google.common.primitives.Ints;
import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.BytesBody;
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
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** This family takes parts out of JSON values, and out of strings that hold JSON. */
public final class JsonExtractors extends Family {
    private static final String QUERY = "JSON_QUERY";
    private static final Pattern MODE = Pattern.compile("(?i)strict|lax|lax recursive");
    private static final Pattern PLAIN_KEY = Pattern.compile(JsonPath.PLAIN_KEY);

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
        operator(
                Operator.JSON_SUBSCRIPT,
                "[]",
                takes(JSON, INT64).returns(JSON).javaOverArguments(new BytesBody(row -> element(row.get(1, INT64)))),
                takes(JSON, STRING)
                        .returns(JSON)
                        .rewrite((call, context) -> member(call))
                        .javaOverArguments(new BytesBody(row -> JsonScanner.reading(
                                List.of(new Step(row.get(1, STRING), -1, false)), JsonScanner::text))));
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
                extractor(STRING, STRING, dialect, STRING, JsonScanner::textUnlessNull),
                takes(JSON, STRING)
                        .returns(JSON)
                        .rewrite((call, context) -> inOneStep(call, dialect))
                        .javaOverArguments(new BytesBody(row -> query(JsonPath.parse(row.get(1, STRING), dialect)))));
        Parameter<String> wholeByDefault = STRING.orElse("$");
        for (Parameter<String> input : List.of(STRING, JSON)) {
            scalar(value, extractor(input, wholeByDefault, dialect, STRING, JsonScanner::scalar));
            scalar(queryArray, extractor(input, wholeByDefault, dialect, arrayOf(input), json -> json.elements(false)));
            scalar(valueArray, extractor(input, wholeByDefault, dialect, arrayOf(STRING), json -> json.elements(true)));
        }
    }

    private static Overload<?> extractor(
            Parameter<String> input,
            Parameter<String> jsonPath,
            Dialect dialect,
            Parameter<?> result,
            Function<JsonScanner, @Nullable Object> part) {
        return takes(input, jsonPath)
                .returns(result)
                .rewrite((call, context) -> inOneStep(call, dialect))
                .javaOverArguments(new BytesBody(row -> JsonScanner.reading(
                        JsonPath.parse(row.get(1, STRING), dialect).strict().steps(), part)));
    }

    /** Unlike a path's index, a subscript finds no key of an object. */
    private static BytesBody.Reader element(long index) {
        BytesBody.Reader ofArray =
                JsonScanner.reading(List.of(new Step("", Ints.saturatedCast(index), true)), JsonScanner::text);
        return (json, from, to) -> json[from] == '[' ? ofArray.read(json, from, to) : null;
    }

    /** A constant key is a path, unless a path would also take it for an index. */
    private static Expr member(BoundCall call) {
        return call.constant(1, String.class)
                .filter(key -> Ints.tryParse(key) == null)
                .map(key -> at(QUERY, call, List.of(new Step(key, -1, false))))
                .orElseGet(() -> unchanged(call));
    }

    /** A part of a part is taken from the whole, which is then read once. */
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

    private static BytesBody.Reader query(JsonPath path) {
        if (path.mode() == Mode.STRICT) {
            return JsonScanner.reading(path.steps(), JsonScanner::text);
        }
        return (json, from, to) -> {
            JsonNode whole = JsonText.parse(new String(json, from, to - from, StandardCharsets.UTF_8));
            return JsonText.format(JsonNodeFactory.instance.arrayNode().addAll(path.findAll(whole)));
        };
    }

    private static List<String> keys(String json, long depth, String mode) {
        if (depth < 1) {
            throw CoppiceException.invalidQuery("max_depth must be positive.");
        }
        if (!MODE.matcher(mode).matches()) {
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
                if (PLAIN_KEY.matcher(key).matches()) {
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
