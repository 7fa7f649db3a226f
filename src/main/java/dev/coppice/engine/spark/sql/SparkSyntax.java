package dev.coppice.engine.spark.sql;

import com.google.common.base.CharMatcher;
import dev.coppice.engine.render.Dialect;
import dev.coppice.engine.render.OrderKey;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.calendar.CivilTimes;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.Interval;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spark's words for values and lists. */
enum SparkSyntax implements Dialect {
    INSTANCE;

    /** Spark cannot tell that this always holds, or that it holds each time that it is asked. */
    private static final String UNPREDICTABLE_TRUTH = "spark_partition_id() >= 0";

    private static final CharMatcher PLAIN = CharMatcher.inRange(' ', '~').and(CharMatcher.noneOf("'\\$"));

    @Override
    public Template template(BoundCall call) {
        Template template = call.sparkTemplate().orElseThrow(() -> new Refusal(describe(call)));
        if (!template.equals(Template.JAVA) && !call.function().is(Trait.NEVER_COMPARES)) {
            call.arguments().forEach(argument -> SparkTypes.requireComparable(argument.type()));
        }
        return template;
    }

    /** The same value. As a condition it stays above joins and other conditions, and as a column it keeps them above it. */
    static String pinned(String sql) {
        return "CASE WHEN " + UNPREDICTABLE_TRUTH + " THEN " + sql + " END";
    }

    private static String describe(BoundCall call) {
        boolean forItsType = call.arguments().stream().anyMatch(argument -> argument.type() == ScalarType.BIGNUMERIC);
        return call.function().label() + (forItsType ? " over BIGNUMERIC" : "");
    }

    @Override
    public String type(Type type) {
        return SparkTypes.name(type);
    }

    @Override
    public String literal(Type type, @Nullable Object value) {
        if (value == null) {
            return cast("NULL", type);
        }
        if (type instanceof StructType struct) {
            return struct(IntStream.range(0, struct.fields().size())
                    .mapToObj(i -> literal(struct.typeAt(i), Values.parts(value).get(i)))
                    .toList());
        }
        if (type instanceof ArrayType array) {
            List<String> elements = Values.parts(value).stream()
                    .map(element -> literal(array.element(), element))
                    .toList();
            return elements.isEmpty() ? cast("array()", type) : array(elements);
        }
        return scalar((ScalarType) type, value);
    }

    private String scalar(ScalarType type, Object value) {
        return switch (type) {
            case BOOL -> value.toString();
            case INT64, TIME -> whole(type.toLong(value));
            case FLOAT64 -> cast("'" + value + "'", type);
            case NUMERIC -> cast("'" + ((BigDecimal) value).toPlainString() + "'", type);
            case BIGNUMERIC -> binary(SparkRows.bytesOf((BigDecimal) value));
            case STRING, JSON ->
                PLAIN.matchesAllOf((String) value)
                        ? "'" + value + "'"
                        : cast(binary(Bytes.utf8((String) value).array()), type);
            case BYTES -> binary(((Bytes) value).array());
            case DATE, DATETIME, TIMESTAMP ->
                cast("timestamp_micros(" + whole(Micros.of(CivilTimes.of(value))) + ")", type);
            case INTERVAL -> literal(SparkTypes.INTERVAL_PARTS, SparkRows.partsOf((Interval) value));
        };
    }

    private static String whole(long value) {
        return value < 0 ? "(" + value + "L)" : value + "L";
    }

    private static String binary(byte[] bytes) {
        return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }

    String cast(String sql, Type type) {
        return "CAST(" + sql + " AS " + type(type) + ")";
    }

    @Override
    public String array(List<String> elements) {
        return "array(" + String.join(", ", elements) + ")";
    }

    @Override
    public String struct(List<String> fields) {
        List<String> held = fields.isEmpty() ? List.of(literal(ScalarType.BOOL, null)) : fields;
        return IntStream.range(0, held.size())
                .mapToObj(i -> "'" + Dialect.fieldName(i) + "', " + held.get(i))
                .collect(Collectors.joining(", ", "named_struct(", ")"));
    }

    @Override
    public String field(String struct, int index) {
        return "(" + struct + ")." + Dialect.fieldName(index);
    }

    /** Several values go in as one struct, since no lambda may hold a subquery. */
    @Override
    public String invoke(List<String> names, String body, List<String> values) {
        if (names.size() == 1) {
            return first(transform(array(values), names.get(0), body));
        }
        String all = names.get(0) + "s";
        String inner = body;
        for (int i = 0; i < names.size(); i++) {
            inner = invoke(List.of(names.get(i)), inner, List.of(field(all, i)));
        }
        return invoke(List.of(all), inner, List.of(struct(values)));
    }

    @Override
    public String length(String list) {
        return "size(" + list + ")";
    }

    @Override
    public String first(String list) {
        return "get(" + list + ", 0)";
    }

    @Override
    public String slice(String list, long offset, long count) {
        long most = Integer.MAX_VALUE / 2;
        return "slice(" + list + ", " + (Math.min(offset, most) + 1) + ", " + Math.min(count, most) + ")";
    }

    @Override
    public String transform(String list, String element, String value) {
        return "transform(" + list + ", " + element + " -> " + value + ")";
    }

    @Override
    public String transform(String list, String element, String position, UnaryOperator<String> value) {
        return transform(list, "(" + element + ", " + position + ")", value.apply(cast(position, ScalarType.INT64)));
    }

    @Override
    public String filter(String list, String element, String condition) {
        return "filter(" + list + ", " + element + " -> " + condition + ")";
    }

    @Override
    public String sort(String list, String element, List<OrderKey> keys) {
        return SparkLists.valuesInOrder(transform(list, element, SparkLists.entry(element, keys)), keys);
    }

    @Override
    public boolean canAggregate(Fold fold) {
        return SparkLists.folding(fold).isPresent();
    }

    @Override
    public String aggregate(String list, Fold fold, List<String> constants) {
        String sql = SparkLists.folding(fold).orElseThrow(() -> new Refusal("this analytic function with DISTINCT"));
        return invoke(List.of(SparkLists.VALUES), sql, List.of(list));
    }

    @Override
    public String materialized(String query) {
        return "(SELECT * FROM (" + query + ") WHERE " + UNPREDICTABLE_TRUTH + ")";
    }
}
