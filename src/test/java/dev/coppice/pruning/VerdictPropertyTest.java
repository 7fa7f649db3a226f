package dev.coppice.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.coppice.common.Progress;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Statistics;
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
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the verdicts on {@code p}, {@code NOT p} and {@code p IS NULL} against the value of {@code p} that the engine
 * works out for each row of the unpruned table. For the long form, raise {@code -Dpruning.tables} and
 * {@code -Dpruning.filters}, the number for each table.
 */
class VerdictPropertyTest {
    static final int TABLES = Integer.getInteger("pruning.tables", 12);
    static final long SEED = Long.getLong("pruning.seed", 1);
    private static final int FILTERS = Integer.getInteger("pruning.filters", 150);
    private static final int FILTERS_PER_STATEMENT = 50;

    /** A filter, and the rows for which it is TRUE and FALSE, numbered through the table's files. */
    private record Filter(String sql, Expr condition, BitSet whenTrue, BitSet whenFalse) {

        Filter not() {
            return new Filter("NOT (" + sql + ")", Operator.NOT.test(condition), whenFalse, whenTrue);
        }

        Filter isNull(int rows) {
            BitSet known = (BitSet) whenTrue.clone();
            known.or(whenFalse);
            BitSet unknown = (BitSet) known.clone();
            unknown.flip(0, rows);
            return new Filter("(" + sql + ") IS NULL", Operator.IS_NULL.test(condition), unknown, known);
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
        source.create(bench, "t");
        RandomFilters filters = new RandomFilters(random, source, "");
        Map<List<DataFile>, int[]> places = new HashMap<>();
        for (int done = 0; done < FILTERS; done += FILTERS_PER_STATEMENT) {
            List<String> texts = Stream.generate(filters::filter)
                    .limit(FILTERS_PER_STATEMENT)
                    .toList();
            Optional<String> fault = bench.withPlan("SELECT id, " + String.join(", ", texts) + " FROM t", plan -> {
                Scan scan = plan.scans().get(0);
                int[] rows = places.computeIfAbsent(scan.table().files().list(), files -> placesOfIds(bench, scan));
                return evaluate(bench, plan, texts, rows).stream()
                        .flatMap(filter -> Stream.of(filter, filter.not(), filter.isNull(rows.length)))
                        .filter(filter -> !isRight(prune(bench, scan, filter.condition, bug), filter.whenTrue))
                        .map(filter -> scan.table().layout().sql(scan.table().schema()) + ": " + filter.sql)
                        .findFirst();
            });
            if (fault.isPresent()) {
                return fault;
            }
        }
        return Optional.empty();
    }

    /** For each id, its row's number through the table's files. */
    private static int[] placesOfIds(Workbench bench, Scan scan) {
        Map<String, Integer> firstRows = new HashMap<>();
        int next = 0;
        for (DataFile each : scan.table().files().list()) {
            firstRows.put(each.path(), next);
            next += (int) each.rows();
        }
        int[] places = new int[next];
        Column id = scan.table().schema().column("id").orElseThrow();
        for (List<Object> row : bench.unpruned(Scan.of(scan.table(), List.of(id, Column.FILE_NAME, Column.FILE_ROW)))) {
            places[((Long) row.get(0)).intValue()] =
                    firstRows.get((String) row.get(1)) + ((Long) row.get(2)).intValue();
        }
        return places;
    }

    /** @param plan gives the id, and then each filter's value */
    private static List<Filter> evaluate(Workbench bench, Rel plan, List<String> texts, int[] places) {
        QueryPlanner queries = bench.warehouse().get(QueryPlanner.class);
        List<Expr> values =
                new ConstantFolding(constants -> queries.evaluate(constants, new Progress())).fold(plan.expressions());
        List<Filter> filters = IntStream.range(0, texts.size())
                .mapToObj(i -> new Filter(texts.get(i), values.get(i + 1), new BitSet(), new BitSet()))
                .toList();
        List<List<Object>> rows = bench.unpruned(new Rel.Project(
                plan.scans().get(0),
                values.stream().map(value -> Assignment.of("", value)).toList()));
        assertThat(rows).hasSize(places.length);
        for (List<Object> row : rows) {
            for (int i = 0; i < filters.size(); i++) {
                if (row.get(i + 1) instanceof Boolean value) {
                    (value ? filters.get(i).whenTrue : filters.get(i).whenFalse)
                            .set(places[((Long) row.get(0)).intValue()]);
                }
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
