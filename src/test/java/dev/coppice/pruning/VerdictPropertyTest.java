package dev.coppice.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.coppice.job.query.Queries;
import dev.coppice.model.Column;
import dev.coppice.model.DataFile;
import dev.coppice.model.Progress;
import dev.coppice.model.Statistics;
import dev.coppice.pruning.filter.Domain;
import dev.coppice.pruning.filter.FilterReader;
import dev.coppice.pruning.filter.Point;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.sql.optimizer.ConstantFolding;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Storage;
import dev.coppice.testing.TestWarehouse;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the verdicts on {@code p}, {@code NOT p} and {@code p IS NULL} against each row's value of {@code p}. The engine
 * works out a hundred filters for each table, and the rest are random combinations of those. For the long form, raise
 * {@code -Dpruning.tables} and {@code -Dpruning.filters}, the number for each table.
 */
class VerdictPropertyTest {
    static final int TABLES = Integer.getInteger("pruning.tables", 12);
    static final long SEED = Long.getLong("pruning.seed", 1);
    private static final int FILTERS = Integer.getInteger("pruning.filters", 400);
    private static final int EVALUATED = 100;

    /** A filter, and the rows for which it is TRUE and FALSE, numbered through the table's files. */
    private record Filter(String sql, Expr condition, BitSet whenTrue, BitSet whenFalse) {

        Filter not() {
            return new Filter("NOT (" + sql + ")", Operator.NOT.test(condition), whenFalse, whenTrue);
        }

        Filter and(Filter other) {
            return new Filter(
                    "(" + sql + ") AND (" + other.sql + ")",
                    Operator.AND.test(condition, other.condition),
                    combine(whenTrue, other.whenTrue, BitSet::and),
                    combine(whenFalse, other.whenFalse, BitSet::or));
        }

        Filter or(Filter other) {
            return new Filter(
                    "(" + sql + ") OR (" + other.sql + ")",
                    Operator.OR.test(condition, other.condition),
                    combine(whenTrue, other.whenTrue, BitSet::or),
                    combine(whenFalse, other.whenFalse, BitSet::and));
        }

        Filter isNull(int rows) {
            BitSet known = combine(whenTrue, whenFalse, BitSet::or);
            BitSet unknown = combine(known, known, (all, same) -> all.flip(0, rows));
            return new Filter("(" + sql + ") IS NULL", Operator.IS_NULL.test(condition), unknown, known);
        }

        private static BitSet combine(BitSet one, BitSet other, BiConsumer<BitSet, BitSet> operation) {
            BitSet result = (BitSet) one.clone();
            operation.accept(result, other);
            return result;
        }
    }

    @Test
    void skippedBlocksHoldNoMatchAndWholeBlocksNothingElse() {
        for (long seed = SEED; seed < SEED + TABLES; seed++) {
            assertThat(firstFault(seed, UnaryOperator.identity()))
                    .as("seed %d", seed)
                    .isEmpty();
        }
    }

    @Test
    void catchesAPrunerThatForgetsNaN() {
        assertThat(isCaught(values -> values.withNaN(false))).isTrue();
    }

    @Test
    void catchesAPrunerThatTakesLessOrEqualForLess() {
        assertThat(isCaught(values -> {
                    RangeSet<Point> ranges = TreeRangeSet.create(values.ranges());
                    values.ranges().asRanges().stream()
                            .filter(range -> range.hasUpperBound() && !range.hasLowerBound())
                            .forEach(range -> ranges.remove(Range.singleton(range.upperEndpoint())));
                    return new Domain(
                            values.type(), ImmutableRangeSet.copyOf(ranges), values.hasNull(), values.hasNaN());
                }))
                .isTrue();
    }

    private static boolean isCaught(UnaryOperator<Domain> bug) {
        return LongStream.range(1, 20).anyMatch(seed -> firstFault(seed, bug).isPresent());
    }

    private static Optional<String> firstFault(long seed, UnaryOperator<Domain> bug) {
        Workbench bench = new Workbench(TestWarehouse.fresh());
        Random random = new Random(seed);
        RandomTable source = new RandomTable(random);
        int rows = (int) source.create(bench, "t").files().rows();
        List<String> texts = Stream.generate(new RandomFilters(random, source, "")::filter)
                .limit(EVALUATED)
                .toList();
        return bench.withPlan("SELECT " + String.join(", ", texts) + " FROM t", plan -> {
            Scan scan = plan.scans().get(0);
            List<Filter> evaluated = evaluate(bench, scan, texts, plan.expressions());
            return Stream.concat(evaluated.stream(), Stream.generate(() -> combination(evaluated, random)))
                    .limit(FILTERS)
                    .flatMap(filter -> Stream.of(filter, filter.not(), filter.isNull(rows)))
                    .filter(filter -> !isRight(prune(bench, scan, filter.condition, bug), filter.whenTrue))
                    .map(filter -> scan.table().layout().sql(scan.table().schema()) + ": " + filter.sql)
                    .findFirst();
        });
    }

    private static Filter combination(List<Filter> filters, Random random) {
        Supplier<Filter> any = () -> filters.get(random.nextInt(filters.size()));
        BinaryOperator<Filter> join = (left, right) -> random.nextBoolean() ? left.and(right) : left.or(right);
        Filter pair = join.apply(
                any.get(), random.nextBoolean() ? any.get() : any.get().not());
        return random.nextInt(4) == 0 ? pair : join.apply(pair, any.get());
    }

    private static List<Filter> evaluate(Workbench bench, Scan scan, List<String> texts, List<Expr> written) {
        Queries queries = bench.warehouse().get(Queries.class);
        List<Expr> conditions =
                new ConstantFolding(constants -> queries.evaluate(constants, new Progress())).fold(written);
        Scan.Binding file = Scan.Binding.of(Column.FILE_NAME);
        Scan.Binding place = Scan.Binding.of(Column.FILE_ROW);
        Scan located = new Scan(
                scan.table(),
                Stream.concat(scan.bindings().stream(), Stream.of(file, place)).toList(),
                List.of());
        List<Assignment> columns = Stream.concat(Stream.of(file.column(), place.column()), conditions.stream())
                .map(value -> Assignment.of("", value))
                .toList();
        List<Filter> filters = IntStream.range(0, texts.size())
                .mapToObj(i -> new Filter(texts.get(i), conditions.get(i), new BitSet(), new BitSet()))
                .toList();
        Map<String, Integer> firstRows = new HashMap<>();
        int next = 0;
        for (DataFile each : scan.table().files().list()) {
            firstRows.put(each.path(), next);
            next += (int) each.rows();
        }
        for (List<Object> values : bench.unpruned(new Rel.Project(located, columns))) {
            int row = firstRows.get((String) values.get(0)) + ((Long) values.get(1)).intValue();
            for (int i = 0; i < filters.size(); i++) {
                filters.get(i).whenTrue.set(row, Boolean.TRUE.equals(values.get(i + 2)));
                filters.get(i).whenFalse.set(row, Boolean.FALSE.equals(values.get(i + 2)));
            }
        }
        return filters;
    }

    private static ScanPruning prune(Workbench bench, Scan scan, Expr condition, UnaryOperator<Domain> bug) {
        RowTest test = FilterReader.read(condition, scan)
                .mapColumns(leaf -> new RowTest.OnColumn(leaf.column(), bug.apply(leaf.values()), leaf.wrapping()));
        return new ScanPruning(scan, List.of(), List.of(test), bench.warehouse().get(Storage.class)::statistics);
    }

    /** A block with a passing row is read, one that is read is billed, and in a whole one every row passes. */
    private static boolean isRight(ScanPruning pruning, BitSet passing) {
        Map<String, KeptFile> billed =
                Maps.uniqueIndex(pruning.billed(), kept -> kept.file().path());
        Map<String, KeptFile> matching =
                Maps.uniqueIndex(pruning.matching(), kept -> kept.file().path());
        int start = 0;
        for (DataFile file : pruning.scan().table().files().list()) {
            List<? extends Statistics> blocks = pruning.footer(file).blocks();
            KeptFile kept = matching.get(file.path());
            for (int block = 0; block < blocks.size(); block++) {
                int rows = (int) blocks.get(block).rows();
                int passed = passing.get(start, start + rows).cardinality();
                start += rows;
                boolean read = kept != null && kept.blocks().get(block);
                boolean paidFor = billed.containsKey(file.path())
                        && billed.get(file.path()).blocks().get(block);
                if (read ? !paidFor || (kept.whole().get(block) && passed < rows) : passed > 0) {
                    return false;
                }
            }
        }
        return true;
    }
}
