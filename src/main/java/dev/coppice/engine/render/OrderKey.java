package dev.coppice.engine.render;

import java.util.List;
import java.util.stream.Collectors;

/** Writes one key of an engine's ORDER BY, with its direction and the place of its NULLs. */
public record OrderKey(String sql, boolean descending, boolean nullsFirst) {

    public static OrderKey ascending(String sql) {
        return new OrderKey(sql, false, true);
    }

    /** The clause, with a space before it; nothing if there are no keys. */
    public static String clause(List<OrderKey> keys) {
        return keys.isEmpty()
                ? ""
                : keys.stream()
                        .map(key -> key.sql + " " + key.direction())
                        .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    public OrderKey on(String otherSql) {
        return new OrderKey(otherSql, descending, nullsFirst);
    }

    public String direction() {
        return (descending ? "DESC" : "ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }
}
