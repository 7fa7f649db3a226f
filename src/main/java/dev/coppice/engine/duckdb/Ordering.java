package dev.coppice.engine.duckdb;

import java.util.List;
import java.util.stream.Collectors;

/** A key of DuckDB's ORDER BY. */
record Ordering(String sql, boolean descending, boolean nullsFirst) {

    static Ordering ascending(String sql) {
        return new Ordering(sql, false, true);
    }

    /** The clause, with a space before it; nothing if there are no keys. */
    static String clause(List<Ordering> keys) {
        return keys.isEmpty()
                ? ""
                : keys.stream()
                        .map(key -> key.sql + " " + key.direction())
                        .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    /** A value whose plain order is that of the keys. */
    static String sortKey(List<Ordering> keys) {
        return keys.stream()
                .map(key -> key.sql + ", '" + key.direction() + "'")
                .collect(Collectors.joining(", ", "create_sort_key(", ")"));
    }

    Ordering on(String otherSql) {
        return new Ordering(otherSql, descending, nullsFirst);
    }

    private String direction() {
        return (descending ? "DESC" : "ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }
}
