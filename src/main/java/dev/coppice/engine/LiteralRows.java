package dev.coppice.engine;

import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import dev.coppice.vector.Batch;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a plan that spells them all out, without an engine. */
public final class LiteralRows implements Execution {
    private static final int BATCH_ROWS = 2048;

    private final List<Type> types;
    private final List<List<Expr>> rows;
    private int next;

    private LiteralRows(Rel plan, List<List<Expr>> rows) {
        this.types = plan.columns().stream().map(PlanColumn::type).toList();
        this.rows = rows;
    }

    /** Empty if anything in the plan must be read or worked out. */
    public static Optional<Execution> of(Rel plan) {
        return literals(plan).map(rows -> new LiteralRows(plan, rows));
    }

    private static Optional<List<List<Expr>>> literals(Rel plan) {
        Optional<List<List<Expr>>> rows = Optional.empty();
        if (plan instanceof Rel.Values values) {
            rows = Optional.of(values.rows());
        } else if (plan instanceof Rel.Project project) {
            rows = literals(project.input()).map(input -> project(project, input));
        }
        return rows.filter(all -> all.stream().flatMap(List::stream).allMatch(Expr.Literal.class::isInstance));
    }

    private static List<List<Expr>> project(Rel.Project project, List<List<Expr>> input) {
        Map<Expr, Integer> places = new HashMap<>();
        List<PlanColumn> columns = project.input().columns();
        IntStream.range(0, columns.size()).forEach(place -> places.put(columns.get(place), place));
        List<Expr> values = project.expressions();
        return input.stream()
                .map(row -> values.stream()
                        .map(value -> value instanceof PlanColumn
                                ? row.get(Objects.requireNonNull(places.get(value)))
                                : value)
                        .toList())
                .toList();
    }

    @Override
    public @Nullable Batch next() {
        int from = next;
        next = Math.min(from + BATCH_ROWS, rows.size());
        return from == next
                ? null
                : Batch.of(
                        types,
                        rows.subList(from, next).stream()
                                .map(LiteralRows::values)
                                .toList());
    }

    private static List<@Nullable Object> values(List<Expr> row) {
        return Values.list(
                row.stream().map(each -> ((Expr.Literal) each).value()).toArray());
    }

    @Override
    public Profile profile() {
        Step only = new Step("Values", List.of(), rows.size(), Duration.ZERO, List.of());
        return () -> Optional.of(only);
    }
}
