package dev.coppice.sql.plan;

import java.util.List;
import java.util.function.UnaryOperator;

/** Orders rows by one expression, and always states both the direction and the place of NULLs. */
public record SortKey(Expr value, boolean descending, boolean nullsFirst) {

    public static SortKey ascending(Expr value) {
        return new SortKey(value, false, true);
    }

    public static SortKey descending(Expr value) {
        return new SortKey(value, true, false);
    }

    static List<SortKey> mapAll(List<SortKey> keys, UnaryOperator<Expr> change) {
        return keys.stream()
                .map(key -> new SortKey(change.apply(key.value), key.descending, key.nullsFirst))
                .toList();
    }
}
