package dev.coppice.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.coppice.job.query.Queries;
import dev.coppice.model.Column;
import dev.coppice.model.DataFile;
import dev.coppice.model.FileStatistics;
import dev.coppice.model.Progress;
import dev.coppice.model.Statistics;
import dev.coppice.model.Table;
import dev.coppice.pruning.filter.Domain;
import dev.coppice.pruning.filter.FilterReader;
import dev.coppice.pruning.filter.Point;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.sql.optimizer.ConstantFolding;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.storage.Storage;
import dev.coppice.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds every verdict against the engine's own value of the filter on each row. For the long form, raise {@code
 * -Dpruning.tables}: each table is tried with 150 filters.
 */
class VerdictPropertyTest {
    static final int TABLES = Integer.getInteger("pruning.tables", 12);
    static final long SEED = Long.getLong("pruning.seed", 1);
    private static final int CONDITIONS = 50;

    @Test
    void skippedBlocksHoldNoMatchAndWholeBlocksNothingElse() {
        List<String> faults = LongStream.range(SEED, SEED + TABLES)
                .mapToObj(seed -> faults(seed, UnaryOperator.identity()))
                .flatMap(List::stream)
                .limit(10)
                .toList();

        assertThat(faults).isEmpty();
    }

    @Test
    void catchesAPrunerThatForgetsNaN() {
        assertThat(isCaught(values -> values.withNaN(false))).isTrue();
    }

    @Test
    void catchesAPrunerThatTakesLessForLessOrEqual() {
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
        return LongStream.range(1, 20).anyMatch(seed -> !faults(seed, bug).isEmpty());
    }

    private static List<String> faults(long seed, UnaryOperator<Domain> bug) {
        TestWarehouse warehouse = TestWarehouse.fresh();
        Workbench bench = new Workbench(warehouse);
        Random random = new Random(seed);
        RandomTable source = new RandomTable(random);
        Table table = source.create(bench, "t");
        List<String> filters = Stream.generate(new RandomFilters(random, source, "")::filter)
                .limit(CONDITIONS)
                .flatMap(filter -> Stream.of(filter, "NOT (" + filter + ")", "(" + filter + ") IS NULL"))
                .toList();

        String place = "seed " + seed + ", " + table.layout().sql(table.schema()) + ": ";
        return bench
                .withPlan(
                        "SELECT " + String.join(", ", filters) + " FROM t",
                        plan -> misjudged(bench, (Rel.Project) plan, bug))
                .stream()
                .map(index -> place + filters.get(index))
                .toList();
    }

    /** The places of those among the selected conditions on which some verdict is wrong. */
    private static List<Integer> misjudged(Workbench bench, Rel.Project select, UnaryOperator<Domain> bug) {
        TestWarehouse warehouse = bench.warehouse();
        Scan scan = select.scans().get(0);
        List<Expr> conditions =
                select.assignments().stream().map(Assignment::value).toList();
        Map<Object, List<List<Object>>> rowsByFile = valuesByFile(bench, scan, conditions);
        List<Expr> folded = new ConstantFolding(
                        constants -> warehouse.get(Queries.class).evaluate(constants, new Progress()))
                .fold(conditions);

        List<Integer> faults = new ArrayList<>();
        for (int i = 0; i < conditions.size(); i++) {
            RowTest test = FilterReader.read(folded.get(i), scan)
                    .mapColumns(leaf -> new RowTest.OnColumn(leaf.column(), bug.apply(leaf.values()), leaf.wrapping()));
            ScanPruning pruning =
                    new ScanPruning(scan, List.of(), List.of(test), warehouse.get(Storage.class)::statistics);
            int place = i;
            List<KeptFile> billed = pruning.billed();
            List<KeptFile> matching = pruning.matching();
            boolean right = scan.table().files().stream()
                    .allMatch(file -> isRight(
                            pruning.footer(file),
                            find(billed, file),
                            find(matching, file),
                            Lists.transform(rowsByFile.get(file.path()), row -> row.get(place))));
            if (!right) {
                faults.add(i);
            }
        }
        return faults;
    }

    private static Map<Object, List<List<Object>>> valuesByFile(Workbench bench, Scan scan, List<Expr> conditions) {
        Scan.Binding file = Scan.Binding.of(Column.FILE_NAME);
        Scan.Binding row = Scan.Binding.of(Column.FILE_ROW);
        Scan located = new Scan(
                scan.table(),
                Stream.concat(scan.bindings().stream(), Stream.of(file, row)).toList(),
                List.of());
        List<Assignment> columns = Stream.concat(conditions.stream(), Stream.of(file.column()))
                .map(value -> Assignment.of("", value))
                .toList();
        return bench
                .unpruned(new Rel.Project(new Rel.Sort(located, List.of(SortKey.ascending(row.column()))), columns))
                .stream()
                .collect(Collectors.groupingBy(values -> values.get(conditions.size())));
    }

    private static Optional<KeptFile> find(List<KeptFile> files, DataFile file) {
        return files.stream().filter(kept -> kept.file().equals(file)).findFirst();
    }

    private static boolean isRight(
            FileStatistics footer, Optional<KeptFile> billed, Optional<KeptFile> matching, List<Object> values) {
        List<? extends Statistics> blocks = footer.blocks();
        int start = 0;
        for (int block = 0; block < blocks.size(); block++) {
            List<Object> rows =
                    values.subList(start, start + (int) blocks.get(block).rows());
            start += rows.size();
            boolean read = matching.isPresent() && matching.get().blocks().get(block);
            boolean whole = read && matching.get().whole().get(block);
            boolean paidFor = billed.isPresent() && billed.get().blocks().get(block);
            if ((read ? !paidFor : rows.contains(true))
                    || (whole && !rows.stream().allMatch(Boolean.TRUE::equals))) {
                return false;
            }
        }
        return true;
    }
}
