package dev.coppice.engine.duckdb;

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
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.library.Casts;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.type.ArrayType;
import dev.coppice.type.JsonText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.SqlLiterals;
import dev.coppice.type.Type;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** DuckDB's templates over text give what their Java bodies do, on seeded values. */
class TextTemplatesTest {
    private static final int ROWS = Integer.getInteger("templates.rows", 1000);

    private final Random random = new Random(Long.getLong("templates.seed", 1));
    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final List<Object> values = new ArrayList<>();
    private PlanColumn x;

    @Test
    void floatsAsText() {
        store(FLOAT64, this::someFloat);
        agreeOnCast(STRING);
        agree("TO_JSON_STRING", x);
        for (String format : List.of("%f", "%.2f%%", "é%.0f", "%+08.1f", "%-9.9f|", "%12f", "%'.2f", "%'.0f", "%'f")) {
            agree("FORMAT", Literal.of(format), x);
        }
    }

    @Test
    void decimalsAsText() {
        store(
                NUMERIC,
                () -> BigDecimal.valueOf(someInteger(), random.nextInt(19) - 9).setScale(9));
        agreeOnCast(STRING);
        agree("TO_JSON_STRING", x);
        for (String format : List.of("%.0f", "$%.2f", "%.9f")) {
            agree("FORMAT", Literal.of(format), x);
        }
    }

    @Test
    void integersAsText() {
        store(INT64, this::someInteger);
        agree("TO_JSON_STRING", x);
        for (String format : List.of("%d", "%05d{}", "%+d", "%-7d|", "%+012d", "%7d", "%-05d", "%'d")) {
            agree("FORMAT", Literal.of(format), x);
        }
    }

    @Test
    void timesAsText() {
        for (ScalarType type : List.of(TIMESTAMP, DATETIME)) {
            store(type, () -> {
                long unit = (long) Math.pow(10, random.nextInt(8));
                return type.fromLong(random.nextLong(-62_135_596_800_000_000L, 253_402_300_800_000_000L) / unit * unit);
            });
            agreeOnCast(STRING);
            agree("TO_JSON_STRING", x);
            agree("FORMAT_" + type, Literal.of("%G-W%V %u %w %U %W %E4Y %R %E3S %E6SZ"), x);
            agree("FORMAT_" + type, Literal.of("%-d %-m %-j %-H %-I %-M %-S %D %r %h é%%%n"), x);
            String format = "YYYY YY RR Mon Month Dy Day DDD HH12:MI:SS.FF3 FF6 AM \"%d\"";
            agreeAs(
                    "CAST(x AS STRING FORMAT '" + format + "')",
                    Functions.call("$CAST_TO_STRING", x, Literal.of(format)));
        }
        store(TIME, () -> TIME.fromLong(random.nextLong(86_400) * (long) Math.pow(10, random.nextInt(7))));
        agreeOnCast(STRING);
        agree("FORMAT_TIME", Literal.of("%-I:%M %p %E6S %Y"), x);
    }

    @Test
    void textAsNumbers() {
        store(
                STRING,
                () -> some(
                        4, "-|+|0|1|25|9223372036854775807|.|.|e|E|_| |\t|\0|0x|0b|f|inf|Infinity|nan|(|)|400|٣|true"));
        List.of(INT64, FLOAT64, NUMERIC, BOOL).forEach(this::agreeOnCast);
    }

    @Test
    void textAsTimes() {
        store(
                STRING,
                () -> any("2024|2024|2023|0001|0000|9999|10000|999| 2024|-2024")
                        + any("-02-|-02-|-12-|-2-|-13-|/02/")
                        + any("01|28|29|31|1")
                        + any("| 00:00:00|T23:59:59| 24:00:00| 12:30:60|t01:02:03| 1:02")
                        + any("|||.5|.120|.123456|.1234567|.")
                        + any("|||Z| UTC|+00|+00:00|-08|+00:30| (BC)| "));
        List.of(DATE, DATETIME, TIMESTAMP).forEach(this::agreeOnCast);
        for (String format : List.of("%F %R", "%FT%R:%E3SZ", "%F %R:%E6S")) {
            agree("PARSE_TIMESTAMP", Literal.of(format), x);
        }
    }

    @Test
    void urls() {
        store(
                STRING,
                () -> any("http://|https://|//||A+b://") + some(6, "a|b-c|.|.|com|:|80|@|/|?|#|[|]| |\n|é|\0|%s"));
        agree("NET.HOST", x);
        agree("FORMAT", Literal.of("<%s>%s"), x, x);
        for (String pattern : List.of("/(a*)\\.|@", "/(a+)\\.|@", "\\w+:", "(?P<n>a?):", "(\\b|a):", "(a)?:")) {
            agree("REGEXP_EXTRACT", x, Literal.of(pattern));
        }
        agree("FARM_FINGERPRINT", x);
        agree("TRANSLATE", x, Literal.of("é/\0."), Literal.of("e."));
        for (String pattern : List.of("%_.%/%", "h%\\%s%_", "%[%_%", "_%%%é")) {
            agreeAs("x LIKE " + SqlLiterals.string(pattern), Functions.call("$LIKE", x, Literal.of(pattern)));
        }
    }

    @Test
    void spacesAndEscapes() {
        store(STRING, () -> some(5, "a|é|😀| | |\t|\n|\u001f|\u007f|\u0085|\u00a0|\u2028|\u3000|\"|\\|/|u"));
        for (String function : List.of("TRIM", "LTRIM", "RTRIM", "TO_JSON_STRING")) {
            agree(function, x);
        }
    }

    @Test
    void partsOfJsonText() {
        store(STRING, () -> {
            String json = someJson(0, true);
            return random.nextInt(12) == 0 ? json.substring(0, random.nextInt(json.length())) + any("|}") : json;
        });
        agreeOnParts();
    }

    @Test
    void partsOfJsonTextAreThoseOfItsTree() {
        store(STRING, () -> someJson(0, false));
        Map.of("$", "", "$.a", "/a", "$.b.a", "/b/a", "$[1]", "/1").forEach((path, pointer) -> {
            for (List<Object> row : warehouse
                    .run("SELECT x, JSON_QUERY(x, '" + path + "') FROM t WHERE x IS NOT NULL")
                    .rows()) {
                JsonNode part = JsonText.parse((String) row.get(0), JsonText.WideNumbers.ROUND)
                        .at(pointer);
                assertThat(row.get(1) instanceof String text ? canonical(text) : null)
                        .as("%s of %s", path, row.get(0))
                        .isEqualTo(part.isMissingNode() || part.isNull() ? null : JsonText.format(part));
            }
        });
    }

    /** A join leaves them scattered over DuckDB's memory. The lengths lie around those at which the way changes. */
    @Test
    void stringsCrossInAnyOrder() {
        store(STRING, () -> {
            int length = Integer.parseInt(any("8|8|30|30|30|1020")) + random.nextInt(8);
            return '"' + Strings.padEnd(Integer.toString(random.nextInt(1000)), length - 2, '.') + '"';
        });
        List<List<Object>> rows = warehouse
                .run("SELECT place, JSON_VALUE(x), FARM_FINGERPRINT(x), x, [x, x] FROM t JOIN (SELECT MOD(n * 7919, "
                        + ROWS + ") + 1 AS place FROM UNNEST(GENERATE_ARRAY(1, 5000)) AS n) USING (place)")
                .rows();
        assertThat(rows).hasSize(5000).allSatisfy(row -> {
            String text = (String) values.get(Math.toIntExact((Long) row.get(0)));
            long hash = Hashing.farmHashFingerprint64()
                    .hashString(text, StandardCharsets.UTF_8)
                    .asLong();
            assertThat(row).containsExactly(row.get(0), text.replace("\"", ""), hash, text, List.of(text, text));
        });
    }

    @Test
    void partsOfJsonValues() {
        store(JSON, () -> canonical(someJson(0, false)));
        agreeOnParts();
        agreeAs("x[1]", Functions.call("$JSON_SUBSCRIPT", x, Literal.of(1)));
        for (String key : List.of("a", "0", "\"/~", "", "a\0")) {
            agreeAs("x[" + SqlLiterals.string(key) + "]", Functions.call("$JSON_SUBSCRIPT", x, Literal.of(key)));
        }
    }

    @Test
    void jsonAsScalars() {
        store(JSON, () -> canonical(someJson(2, false)));
        for (String type : List.of("BOOL", "STRING", "INT64", "FLOAT64")) {
            agree(type, x);
            agree("LAX_" + type, x);
        }
        agree("JSON_TYPE", x);
    }

    private void agreeOnParts() {
        for (String function : List.of("JSON_VALUE", "JSON_QUERY", "JSON_QUERY_ARRAY", "JSON_VALUE_ARRAY")) {
            for (String path : List.of("$", "$.a", "$.b.a", "$.a[0]", "$[01]")) {
                agree(function, x, Literal.of(path));
            }
        }
    }

    private static String canonical(String json) {
        return JsonText.format(JsonText.parse(json, JsonText.WideNumbers.ROUND));
    }

    private String someJson(int depth, boolean mayBeOdd) {
        int kind = depth > 2 ? random.nextInt(3) : random.nextInt(depth == 0 ? 12 : 6);
        String gap = any("||| |\n");
        return gap
                + switch (kind) {
                    case 0 ->
                        '"' + some(2, "a|é|1|.50|-|e5|{|[|nan|null|true|\\\"|\\n|\\u001f|\\u00e9|\\/|\\u0000| ") + '"';
                    case 1 ->
                        any("0|-0|-0.0|7|-7|1.0|1.50|2.5|-0.25|1e2|1E-7|0.00001|0.0000001|1e15|1e21|0.29999999999999999"
                                + "|9223372036854775808|123456789012345678901234567890|true|false|null"
                                + (mayBeOdd && random.nextInt(5) == 0 ? "|NaN|-Infinity|1e400|01|'a'" : ""));
                    case 2 ->
                        Double.toString(
                                random.nextInt(100_000) / Math.pow(10, random.nextInt(9)) / random.nextInt(1, 4));
                    case 3 -> members(() -> someJson(depth + 1, mayBeOdd), "[", "]", mayBeOdd);
                    default ->
                        members(
                                () -> '"' + any("a|a|a|b|b|ba|0|\\u0061|\\\"/~||a\\u0000") + '"' + gap + ":"
                                        + someJson(depth + 1, mayBeOdd),
                                "{",
                                "}",
                                mayBeOdd);
                };
    }

    private String members(Supplier<String> member, String open, String close, boolean mayBeOdd) {
        String end = mayBeOdd && random.nextInt(20) == 0 ? "," + close : close;
        return Stream.generate(member).limit(random.nextInt(4)).collect(Collectors.joining(",", open, end));
    }

    private long someInteger() {
        return random.nextLong() >> random.nextInt(Long.SIZE);
    }

    private double someFloat() {
        return switch (random.nextInt(5)) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 ->
                Double.parseDouble(any("0|-0|NaN|-Infinity|1e15|999999999999999.9|1e-4|1e-3|0.01|0.1|1|2.5|-0.001"));
            case 2 -> Math.scalb((double) someInteger(), -random.nextInt(70));
            default -> Double.parseDouble(someInteger() + "e-" + random.nextInt(22));
        };
    }

    private String some(int most, String choices) {
        return Stream.generate(() -> any(choices))
                .limit(random.nextInt(most + 1))
                .collect(Collectors.joining());
    }

    private String any(String choices) {
        String[] each = choices.split("\\|", -1);
        return each[random.nextInt(each.length)];
    }

    private void store(Type type, Supplier<Object> source) {
        x = PlanColumn.fresh("x", type);
        values.clear();
        values.add(null);
        Stream.generate(source).limit(ROWS).forEach(values::add);
        warehouse.run("CREATE OR REPLACE TABLE t AS SELECT * FROM UNNEST(" + SqlLiterals.of(new ArrayType(type), values)
                + ") AS x WITH OFFSET AS place");
    }

    private void agreeOnCast(ScalarType to) {
        Expr.Call call = Casts.asCall(new Expr.Cast(x, to, false));
        String cast = "CAST(x AS " + to + ")";
        compare(
                List.of("SAFE_" + cast, "IF(x IS NULL OR SAFE_" + cast + " IS NOT NULL, " + cast + ", NULL)"),
                List.of(call, call));
    }

    private void agree(String function, Expr... arguments) {
        String sql = sqlOf(function, List.of(arguments));
        Expr.Call call = Functions.call(function, arguments);
        boolean mayFail = values.stream().anyMatch(value -> inJava(call, value) instanceof CoppiceException);
        agreeAs((mayFail ? "SAFE." : "") + sql, call);
    }

    private static String sqlOf(String function, List<Expr> arguments) {
        return arguments.stream()
                .map(each -> each instanceof Literal literal ? SqlLiterals.of(literal.type(), literal.value()) : "x")
                .collect(Collectors.joining(", ", function + "(", ")"));
    }

    private void agreeAs(String sql, Expr.Call call) {
        compare(List.of(sql), List.of(call));
    }

    /** As a literal, a NULL array differs from an empty one, and so do the two zeros. */
    private void compare(List<String> sql, List<Expr.Call> calls) {
        String query = sql.stream()
                .map(each -> "FORMAT('%T', " + each + ")")
                .collect(Collectors.joining(", ", "SELECT ", ", place FROM t"));
        List<List<Object>> rows = warehouse.run(query).rows();
        assertThat(rows).hasSameSizeAs(values);
        for (List<Object> row : rows) {
            Object value = values.get(Math.toIntExact((Long) row.get(calls.size())));
            for (int i = 0; i < calls.size(); i++) {
                Object expected = inJava(calls.get(i), value);
                assertThat(row.get(i))
                        .as("%s of %s", sql.get(i), SqlLiterals.of(x.type(), value))
                        .isEqualTo(SqlLiterals.of(
                                calls.get(i).type(), expected instanceof CoppiceException ? null : expected));
            }
        }
    }

    /** The result, or the failure. */
    private static Object inJava(Expr.Call call, Object value) {
        BoundCall bound = Functions.bind(call);
        List<Object> arguments = bound.arguments().stream()
                .map(each -> each instanceof Literal literal ? literal.value() : value)
                .toList();
        try {
            return bound.body()
                    .apply(new Arguments(
                            bound.arguments().stream().map(Expr::type).toList(), arguments, call.type()));
        } catch (CoppiceException failure) {
            return failure;
        }
    }
}
