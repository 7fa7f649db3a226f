package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Parameter;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Distances between vectors. A dense one is an array of numbers, and a sparse one an array of (dimension, number). */
final class DistanceFunctions extends Family {
    private static final Parameter<Object> SPARSE = any(
            "ARRAY<STRUCT<INT64 or STRING, FLOAT64>>",
            type -> Stream.of(ScalarType.INT64, ScalarType.STRING)
                    .anyMatch(dimension -> type.isEquivalentTo(new ArrayType(StructType.of(
                            new StructType.Field("", dimension), new StructType.Field("", ScalarType.FLOAT64))))));

    private record Pair(double left, double right) {}

    DistanceFunctions() {
        super("Distances");
    }

    @Override
    protected void declare() {
        distance("COSINE_DISTANCE", DistanceFunctions::cosine);
        distance(
                "EUCLIDEAN_DISTANCE", pairs -> Math.sqrt(sum(pairs, (left, right) -> (left - right) * (left - right))));
    }

    private void distance(String name, Function<List<Pair>, Double> measure) {
        scalar(
                name,
                takes(arrayOf(FLOAT64), arrayOf(FLOAT64))
                        .returns(FLOAT64)
                        .java((left, right) -> measure.apply(dense(left, right))),
                takes(SPARSE, SPARSE)
                        .returns(FLOAT64)
                        .java((left, right) -> measure.apply(sparse(dimensions(left), dimensions(right)))));
    }

    private static double cosine(List<Pair> pairs) {
        double lengths = Math.sqrt(sum(pairs, (left, right) -> left * left))
                * Math.sqrt(sum(pairs, (left, right) -> right * right));
        if (lengths == 0) {
            throw CoppiceException.invalidQuery("Cannot compute cosine distance against zero vector.");
        }
        return 1 - sum(pairs, (left, right) -> left * right) / lengths;
    }

    private static double sum(List<Pair> pairs, DoubleBinaryOperator term) {
        return pairs.stream()
                .mapToDouble(pair -> term.applyAsDouble(pair.left, pair.right))
                .reduce(0, Double::sum);
    }

    private static List<Pair> dense(List<@Nullable Object> left, List<@Nullable Object> right) {
        if (left.size() != right.size()) {
            throw CoppiceException.invalidQuery("Array length mismatch: " + left.size() + " and " + right.size());
        }
        return IntStream.range(0, left.size())
                .mapToObj(i -> new Pair((Double) present(left.get(i)), (Double) present(right.get(i))))
                .toList();
    }

    private static List<Pair> sparse(Map<Object, Double> left, Map<Object, Double> right) {
        return Stream.concat(left.keySet().stream(), right.keySet().stream())
                .distinct()
                .map(dimension -> new Pair(left.getOrDefault(dimension, 0.0), right.getOrDefault(dimension, 0.0)))
                .toList();
    }

    private static Map<Object, Double> dimensions(Object vector) {
        Map<Object, Double> magnitudes = new LinkedHashMap<>();
        for (Object entry : Values.parts(vector)) {
            List<@Nullable Object> fields = Values.parts(present(entry));
            if (magnitudes.put(present(fields.get(0)), (Double) present(fields.get(1))) != null) {
                throw CoppiceException.invalidQuery("Duplicate index " + fields.get(0) + " found in the input array.");
            }
        }
        return magnitudes;
    }

    private static Object present(@Nullable Object value) {
        if (value == null) {
            throw CoppiceException.invalidQuery("NULL array element.");
        }
        return value;
    }
}
