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
import dev.coppice.sql.plan.Operator;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the verdicts on {@code p}, {@code NOT p} and {@code p IS NULL} against the engine's own value of {@code p} on each
 * row. For the long form, raise {@code -Dpruning.tables} and {@code -Dpruning.filters}, the number for each table.
 */
class VerdictPropertyTest {
    static final int TABLES = Integer.getInteger("pruning.tables", 12);
    static final long SEED = Long.getLong("pruning.seed", 1);
    private static final int FILTERS = Integer.getInteger("pruning.filters", 100);
    private static final int FILTERS_IN_A_QUERY = 50;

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
        Workbench bench = new Workbench(TestWarehouse.fresh());
        Random random = new Random(seed);
        RandomTable source = new RandomTable(random);
        Table table = source.create(bench, "t");
        String place = "seed " + seed + ", " + table.layout().sql(table.schema()) + ": ";
        List<String> faults = new ArrayList<>();
        for (List<String> filters : Lists.partition(
                Stream.generate(new RandomFilters(random, source, "")::filter)
                        .limit(FILTERS)
                        .toList(),
                FILTERS_IN_A_QUERY)) {
            bench.withPlan(
                            "SELECT " + String.join(", ", filters) + " FROM t",
                            plan -> misjudged(bench, (Rel.Project) plan, bug))
                    .forEach(index -> faults.add(place + filters.get(index)));
        }
        return faults;
    }

    /** The places of those among the selected conditions on which some verdict is wrong. */
    private static List<Integer> misjudged(Workbench bench, Rel.Project select, UnaryOperator<Domain> bug) {
        Queries queries = bench.warehouse().get(Queries.class);
        Scan scan = select.scans().get(0);
        List<Expr> conditions = new ConstantFolding(constants -> queries.evaluate(constants, new Progress()))
                .fold(select.assignments().stream().map(Assignment::value).toList());
        Map<Object, List<List<Object>>> rowsByFile = valuesByFile(bench, scan, conditions);
        Function<Expr, ScanPruning> prune = condition -> {
            RowTest test = FilterReader.read(condition, scan)
                    .mapColumns(leaf -> new RowTest.OnColumn(leaf.column(), bug.apply(leaf.values()), leaf.wrapping()));
            return new ScanPruning(
                    scan, List.of(), List.of(test), bench.warehouse().get(Storage.class)::statistics);
        };
        return IntStream.range(0, conditions.size())
                .filter(i -> {
                    Expr p = conditions.get(i);
                    return !isRight(prune.apply(p), rowsByFile, row -> Boolean.TRUE.equals(row.get(i)))
                            || !isRight(
                                    prune.apply(Operator.NOT.test(p)),
                                    rowsByFile,
                                    row -> Boolean.FALSE.equals(row.get(i)))
                            || !isRight(prune.apply(Operator.IS_NULL.test(p)), rowsByFile, row -> row.get(i) == null);
                })
                .boxed()
                .toList();
    }

    private static boolean isRight(
            ScanPruning pruning, Map<Object, List<List<Object>>> rowsByFile, Predicate<List<Object>> passes) {
        List<KeptFile> billed = pruning.billed();
        List<KeptFile> matching = pruning.matching();
        return pruning.scan().table().files().stream()
                .allMatch(file -> isRight(
                        pruning.footer(file),
                        find(billed, file),
                        find(matching, file),
                        Lists.transform(rowsByFile.get(file.path()), passes::test)));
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
            FileStatistics footer, Optional<KeptFile> billed, Optional<KeptFile> matching, List<Boolean> values) {
        List<? extends Statistics> blocks = footer.blocks();
        int start = 0;
        for (int block = 0; block < blocks.size(); block++) {
            List<Boolean> rows =
                    values.subList(start, start + (int) blocks.get(block).rows());
            start += rows.size();
            boolean read = matching.isPresent() && matching.get().blocks().get(block);
            boolean whole = read && matching.get().whole().get(block);
            boolean paidFor = billed.isPresent() && billed.get().blocks().get(block);
            if ((read ? !paidFor : rows.contains(true)) || (whole && rows.contains(false))) {
                return false;
            }
        }
        return true;
    }
}
