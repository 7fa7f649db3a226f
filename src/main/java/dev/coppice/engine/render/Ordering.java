package dev.coppice.engine.render;

import java.util.List;
import java.util.stream.Collectors;

/** A key of ORDER BY. */
public record Ordering(String sql, boolean descending, boolean nullsFirst) {

    public static Ordering ascending(String sql) {
        return new Ordering(sql, false, true);
    }

    /** The clause, with a space before it; nothing if there are no keys. */
    public static String clause(List<Ordering> keys) {
        return keys.isEmpty()
                ? ""
                : keys.stream()
                        .map(key -> key.sql + " " + key.direction())
                        .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    public Ordering on(String otherSql) {
        return new Ordering(otherSql, descending, nullsFirst);
    }

    public String direction() {
        return (descending ? "DESC" : "ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }
}
