package dev.coppice.engine.spark.sql;

import dev.coppice.common.Names;
import dev.coppice.engine.render.OrderKey;
import dev.coppice.sql.function.Fold;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sorts and folds of arrays. Their lambdas read nothing from outside, so their variables need no fresh names. */
final class SparkLists {
    static final String VALUES = "v";

    private static final SparkSyntax SYNTAX = SparkSyntax.INSTANCE;
    private static final String PRESENT = SYNTAX.filter(VALUES, "e", "e IS NOT NULL");

    private SparkLists() {}

    /** A value with its sort keys. As a struct it is never NULL, which Spark's collecting would drop. */
    static String entry(String value, List<OrderKey> keys) {
        return SYNTAX.struct(Stream.concat(Stream.of(value), keys.stream().map(OrderKey::sql))
                .toList());
    }

    /** The values of an array of such entries, in the order of their keys. */
    static String valuesInOrder(String entries, List<OrderKey> keys) {
        String comparison = IntStream.range(0, keys.size())
                .mapToObj(i -> decide(keys.get(i), SYNTAX.field("l", i + 1), SYNTAX.field("r", i + 1)))
                .collect(Collectors.joining("", "CASE", " ELSE 0 END"));
        String sorted = keys.isEmpty() ? entries : "array_sort(" + entries + ", (l, r) -> " + comparison + ")";
        return SYNTAX.transform(sorted, "e", SYNTAX.field("e", 0));
    }

    private static String decide(OrderKey key, String left, String right) {
        int lower = key.descending() ? 1 : -1;
        int absent = key.nullsFirst() ? -1 : 1;
        return " WHEN NOT " + left + " <=> " + right + " THEN CASE WHEN " + left + " IS NULL THEN " + absent + " WHEN "
                + right + " IS NULL THEN " + -absent + " WHEN " + left + " < " + right + " THEN " + lower + " ELSE "
                + -lower + " END";
    }

    /** The fold of an array called {@link #VALUES}, if it is one of the usual ones. */
    static Optional<String> folding(Fold fold) {
        return Optional.ofNullable(
                switch (Names.fold(fold.function())) {
                    case "count" -> SYNTAX.length(PRESENT);
                    case "sum" -> sum(fold);
                    case "avg" -> "try_divide(" + sum(fold) + ", " + SYNTAX.length(PRESENT) + ")";
                    case "max", "bool_or" -> "array_max(v)";
                    case "min", "bool_and" -> "array_min(v)";
                    case "any_value" -> SYNTAX.first(PRESENT);
                    case "list" -> "CASE WHEN size(v) > 0 THEN v END";
                    default -> null;
                });
    }

    private static String sum(Fold fold) {
        return "aggregate(v, " + SYNTAX.literal(fold.result().type(), null) + ", (s, e) -> coalesce(s + e, s, e))";
    }
}
