package dev.coppice.engine.duckdb;

import dev.coppice.engine.duckdb.internal.DuckDbTypes;
import dev.coppice.engine.render.Dialect;
import dev.coppice.engine.render.OrderKey;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.Template;
import dev.coppice.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DuckDB's words for values and lists. */
enum DuckDbSyntax implements Dialect {
    INSTANCE;

    /** A value whose plain order is that of the keys. */
    static String sortKey(List<OrderKey> keys) {
        return keys.stream()
                .map(key -> key.sql() + ", '" + key.direction() + "'")
                .collect(Collectors.joining(", ", "create_sort_key(", ")"));
    }

    @Override
    public Template template(BoundCall call) {
        return call.template();
    }

    @Override
    public String type(Type type) {
        return DuckDbTypes.name(type);
    }

    @Override
    public String literal(Type type, @Nullable Object value) {
        return DuckDbText.literal(type, value);
    }

    @Override
    public String array(List<String> elements) {
        return "[" + String.join(", ", elements) + "]";
    }

    @Override
    public String struct(List<String> fields) {
        return ValueSql.struct(fields);
    }

    @Override
    public String field(String struct, int index) {
        return ValueSql.fieldAt(struct, index);
    }

    @Override
    public String invoke(List<String> names, String body, List<String> values) {
        return "invoke(lambda " + String.join(", ", names) + ": " + body + ", " + String.join(", ", values) + ")";
    }

    @Override
    public String length(String list) {
        return "len(" + list + ")";
    }

    @Override
    public String first(String list) {
        return list + "[1]";
    }

    @Override
    public String slice(String list, long offset, long count) {
        long first = Math.min(offset, Integer.MAX_VALUE);
        return "list_slice(" + list + ", " + (first + 1) + ", " + (first + Math.min(count, Integer.MAX_VALUE)) + ")";
    }

    @Override
    public String transform(String list, String element, String value) {
        return "list_transform(" + list + ", lambda " + element + ": " + value + ")";
    }

    @Override
    public String transform(String list, String element, String position, UnaryOperator<String> value) {
        return transform(list, element + ", " + position, value.apply("(" + position + " - 1)"));
    }

    @Override
    public String filter(String list, String element, String condition) {
        return "list_filter(" + list + ", lambda " + element + ": " + condition + ")";
    }

    @Override
    public String sort(String list, String element, List<OrderKey> keys) {
        OrderKey first = keys.get(0);
        if (first.sql().equals(element)) {
            return "list_sort(" + list + (first.descending() ? ", 'DESC', " : ", 'ASC', ")
                    + (first.nullsFirst() ? "'NULLS FIRST')" : "'NULLS LAST')");
        }
        return "list_select(" + list + ", list_grade_up(" + transform(list, element, sortKey(keys)) + "))";
    }

    @Override
    public boolean canAggregate(Fold fold) {
        return true;
    }

    @Override
    public String aggregate(String list, Fold fold, List<String> constants) {
        return Stream.concat(Stream.of(list, "'" + fold.function() + "'"), constants.stream())
                .collect(Collectors.joining(", ", "list_aggregate(", ")"));
    }

    @Override
    public String materialized(String query) {
        return "MATERIALIZED (" + query + ")";
    }
}
