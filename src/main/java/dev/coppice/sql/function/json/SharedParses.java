package dev.coppice.sql.function.json;

import dev.coppice.sql.function.json.JsonPath.Dialect;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SharedPlans;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This pass has DuckDB parse a column's JSON once for all the parts that a step takes out of it. */
public final class SharedParses {
    /** Takes a document and some paths, and gives each part as JSON. */
    static final String PARTS = "$JSON_PARTS";

    // These take a document, a path, the parts, and the place of that path's part among them.
    static final String VALUE = "$JSON_VALUE_AMONG";
    static final String QUERY = "$JSON_QUERY_AMONG";

    /** As {@link #VALUE}, for a cast to FLOAT64, to which it makes no difference how a number is spelled. */
    static final String FLOAT_TEXT = "$JSON_FLOAT_TEXT_AMONG";

    private static final int MOST_PARTS = 200;

    private record Reading(PlanColumn document, JsonPath path, String function) {}

    private record Parse(List<String> paths, Assignment parts) {}

    private final SharedPlans shared = new SharedPlans();

    private SharedParses() {}

    /** The plan with the very same scans. */
    public static Rel in(Rel plan) {
        return new SharedParses().visit(plan);
    }

    private Rel visit(Rel step) {
        if (step instanceof Scan) {
            return step;
        }
        if (step instanceof Rel.Shared reader) {
            return shared.change(reader, this::visit);
        }
        Rel visited = step.map(this::visit, UnaryOperator.identity());
        return step instanceof Rel.Project || step instanceof Rel.Aggregate ? share(visited) : visited;
    }

    private static Rel share(Rel step) {
        Map<PlanColumn, List<String>> wanted = new LinkedHashMap<>();
        step.expressions().forEach(expr -> collect(expr, wanted));
        Map<PlanColumn, Parse> parses = new LinkedHashMap<>();
        wanted.forEach((document, all) -> {
            List<String> paths = disjoint(all);
            if (paths.size() > 1) {
                parses.put(document, new Parse(paths, Assignment.of("", parts(document, paths))));
            }
        });
        if (parses.isEmpty()) {
            return step;
        }
        return step.map(input -> withParts(input, parses), expr -> expr.rewrite(node -> among(node, parses)));
    }

    private static void collect(Expr expr, Map<PlanColumn, List<String>> wanted) {
        Reading reading = readingOf(expr);
        if (reading != null) {
            wanted.computeIfAbsent(reading.document, any -> new ArrayList<>()).add(reading.path.pointer());
        }
        expr.children().forEach(child -> collect(child, wanted));
    }

    /** Parts that do not hold one another are together no larger than the whole, as the guards on memory expect. */
    private static List<String> disjoint(List<String> all) {
        List<String> paths = all.stream().distinct().limit(MOST_PARTS).toList();
        return paths.stream()
                .filter(path -> paths.stream().noneMatch(other -> other.startsWith(path + "/")))
                .toList();
    }

    private static Expr parts(PlanColumn document, List<String> paths) {
        Stream<Expr> pointers = paths.stream().map(Literal::of);
        return new Expr.Call(
                PARTS, Stream.concat(Stream.of(document), pointers).toList(), new ArrayType(ScalarType.STRING));
    }

    private static Rel withParts(Rel input, Map<PlanColumn, Parse> parses) {
        return new Rel.Project(
                input,
                Stream.concat(
                                input.columns().stream().map(column -> new Assignment(column, column)),
                                parses.values().stream().map(Parse::parts))
                        .toList());
    }

    private static Expr among(Expr node, Map<PlanColumn, Parse> parses) {
        if (node instanceof Expr.Cast cast
                && cast.type() == ScalarType.FLOAT64
                && cast.operand() instanceof Expr.Call value
                && value.function().equals(VALUE)) {
            return new Expr.Cast(new Expr.Call(FLOAT_TEXT, value.arguments(), value.type()), cast.type(), cast.safe());
        }
        Reading reading = readingOf(node);
        Parse parse = reading == null ? null : parses.get(reading.document);
        if (reading == null || parse == null || !parse.paths.contains(reading.path.pointer())) {
            return node;
        }
        List<Expr> arguments = List.of(
                reading.document,
                Literal.of(reading.path.text()),
                parse.parts.column(),
                Literal.of(parse.paths.indexOf(reading.path.pointer()) + 1));
        return new Expr.Call(reading.function, arguments, node.type());
    }

    private static @Nullable Reading readingOf(Expr node) {
        if (!(node instanceof Expr.Call call
                && call.arguments().size() == 2
                && call.argument(0) instanceof PlanColumn document
                && call.argument(1) instanceof Literal literal
                && literal.value() instanceof String path)) {
            return null;
        }
        return switch (call.function()) {
            case "JSON_VALUE" -> reading(document, path, Dialect.STANDARD, VALUE);
            case "JSON_EXTRACT_SCALAR" -> reading(document, path, Dialect.LEGACY, VALUE);
            case "JSON_QUERY" -> reading(document, path, Dialect.STANDARD, QUERY);
            case "JSON_EXTRACT" -> reading(document, path, Dialect.LEGACY, QUERY);
            default -> null;
        };
    }

    private static @Nullable Reading reading(PlanColumn document, String text, Dialect dialect, String function) {
        return JsonPath.ifStrict(text, dialect)
                .filter(path -> !path.steps().isEmpty() && path.hasPointer())
                .map(path -> new Reading(document, path, function))
                .orElse(null);
    }
}
