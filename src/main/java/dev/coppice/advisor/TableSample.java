package dev.coppice.advisor;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.ImmutableIntArray;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.Leaf;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows drawn at random from a table, or all of a small one: the values of the columns that a layout could use, and the
 * sizes of those that queries are billed for.
 */
record TableSample(Table table, int rows, Map<Integer, RankedColumn> columns, Map<Leaf, ImmutableIntArray> sizes) {
    private static final int USUAL_ROWS = 150_000;
    /** A block with only a few sampled rows seems narrower than it is, so a large table gives one row in this many. */
    private static final int SPARSEST = 36;

    private static final int MAX_VALUES = 4_000_000;

    static TableSample draw(Table table, List<Column> ranked, Set<Leaf> billed, Function<Rel, RowStream> run) {
        List<Column> read = Stream.concat(ranked.stream(), billed.stream().map(Leaf::column))
                .distinct()
                .toList();
        long wanted = Math.max(USUAL_ROWS, table.files().rows() / SPARSEST);
        double share =
                (double) Math.min(Math.min(wanted, 2 * USUAL_ROWS), MAX_VALUES / (ranked.size() + billed.size() + 1))
                        / table.files().rows();
        // Drawing rows needs no filter on the partitions.
        Rel plan = Scan.of(table.withOptions(table.options().withRequirePartitionFilter(false)), read);
        if (share < 1) {
            plan = new Rel.Filter(
                    plan, Operator.LESS.test(Functions.call("RAND"), new Literal(ScalarType.FLOAT64, share)));
        }
        Map<Column, List<@Nullable Object>> values = new HashMap<>();
        Map<Leaf, ImmutableIntArray.Builder> sizes = new HashMap<>();
        ranked.forEach(column -> values.put(column, new ArrayList<>()));
        billed.forEach(leaf -> sizes.put(leaf, ImmutableIntArray.builder()));
        int rows = 0;
        try (RowStream stream = run.apply(plan)) {
            for (Batch next = stream.next(); next != null; next = stream.next()) {
                Batch batch = next;
                Function<Column, Stream<@Nullable Object>> cells = column -> IntStream.range(0, batch.size())
                        .mapToObj(batch.columns().get(read.indexOf(column))::get);
                values.forEach((column, list) -> cells.apply(column).forEach(list::add));
                sizes.forEach((leaf, list) -> list.addAll(cells.apply(leaf.column())
                        .mapToInt(value -> (int) leaf.column().type().logicalBytes(value, leaf.path()))));
                rows += batch.size();
            }
        }
        return new TableSample(
                table,
                rows,
                values.entrySet().stream()
                        .collect(Collectors.toMap(
                                entry -> entry.getKey().id(),
                                entry -> RankedColumn.of(entry.getKey(), entry.getValue()))),
                sizes.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, entry -> entry.getValue().build())));
    }

    RankedColumn column(int id) {
        return requireNonNull(columns.get(id));
    }

    /** How many of the table's rows each sampled one stands for. */
    double scale() {
        return (double) table.files().rows() / rows;
    }
}
