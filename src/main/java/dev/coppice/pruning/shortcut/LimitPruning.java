package dev.coppice.pruning.shortcut;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.Statistics;
import dev.coppice.pruning.KeptFile;
import dev.coppice.pruning.Reading;
import dev.coppice.pruning.Shortcut;
import dev.coppice.pruning.filter.Domain;
import dev.coppice.pruning.filter.Point;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.pruning.filter.Wrapping;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Leaves out the blocks that LIMIT, or ORDER BY with LIMIT, can do without. */
record LimitPruning(Readings readings) {

    private static final int PROBE_GROWTH = 8;

    void prune(Rel.Limit limit) {
        long wanted = LongMath.saturatedAdd(limit.count(), limit.offset());
        Rel input = Projected.of(limit.input()).source();
        if (input instanceof Scan scan && readings.knows(scan)) {
            takeAny(scan, wanted);
        } else if (input instanceof Rel.Sort sort && !sort.keys().isEmpty()) {
            Projected sorted = Projected.of(sort.input());
            SortKey key = sort.keys().get(0);
            if (sorted.source() instanceof Scan scan && readings.knows(scan)) {
                sorted.binding(key.value()).ifPresent(binding -> takeFirst(scan, new Order(binding, key), wanted));
            }
        }
    }

    private void takeAny(Scan scan, long wanted) {
        List<KeptFile> enough = new ArrayList<>();
        long rows = 0;
        for (KeptFile file : readings.files(scan)) {
            BitSet blocks = new BitSet();
            for (int block = file.whole().nextSetBit(0);
                    block >= 0 && rows < wanted;
                    block = file.whole().nextSetBit(block + 1)) {
                blocks.set(block);
                rows += file.footer().blocks().get(block).rows();
            }
            if (!blocks.isEmpty()) {
                enough.add(file.only(blocks));
            }
            if (rows >= wanted) {
                readings.narrow(scan, enough, Shortcut.LIMIT);
                return;
            }
        }
    }

    /** Whole files give a first boundary cheaply, and the blocks of the few that remain a closer one. */
    private void takeFirst(Scan scan, Order order, long wanted) {
        Consumer<Object> keepUpTo = last ->
                readings.narrow(scan, KeptFile.narrow(readings.files(scan), order.upTo(last)), Shortcut.TOP_ROWS);
        order.boundary(readings.files(scan).stream().filter(KeptFile::isWhole).map(KeptFile::footer), wanted)
                .ifPresent(keepUpTo);
        order.boundary(
                        readings.files(scan).stream()
                                .flatMap(file -> file.whole().stream()
                                        .mapToObj(file.footer().blocks()::get)),
                        wanted)
                .ifPresent(keepUpTo);
        probeBoundary(scan, order, wanted).ifPresent(keepUpTo);
    }

    /** Where footers cannot count the rows that pass, the most promising files are asked for their last wanted row. */
    private Optional<Object> probeBoundary(Scan scan, Order order, long wanted) {
        List<KeptFile> files = readings.files(scan);
        boolean large = files.size() >= 4 * PROBE_GROWTH && Readings.work(files) >= Readings.WORK_OF_A_PROBE;
        if (!large || scan.filters().isEmpty() || !readings.isRepeatable(scan) || !order.separates(files)) {
            return Optional.empty();
        }
        List<KeptFile> best = files.stream().sorted(order.byFirstValue()).toList();
        for (int count = PROBE_GROWTH; count * 4 <= files.size(); count *= PROBE_GROWTH) {
            Scan some = readings.add(scan, new Reading(best.subList(0, count), List.of()));
            Rel last = new Rel.Limit(new Rel.Sort(some, List.of(order.key())), 1, wanted - 1);
            List<@Nullable Object> found = readings.probe(
                            new Rel.Project(last, List.of(Assignment.keep(order.binding.column()))))
                    .orElse(null);
            if (found == null || !found.isEmpty()) {
                return Optional.ofNullable(found == null ? null : found.get(0));
            }
        }
        return Optional.empty();
    }

    /** The first sort key, where that is a stored column. */
    private record Order(Scan.Binding binding, SortKey written) {

        SortKey key() {
            return new SortKey(binding.column(), written.descending(), written.nullsFirst());
        }

        private ScalarType type() {
            return (ScalarType) binding.column().type();
        }

        private Comparator<Object> values() {
            Comparator<Object> ascending = (left, right) -> Values.compare(type(), left, right);
            return written.descending() ? ascending.reversed() : ascending;
        }

        private @Nullable Object first(Statistics run) {
            ColumnBounds bounds = run.bounds(binding.source());
            return written.descending() ? bounds.max() : bounds.min();
        }

        private @Nullable Object last(Statistics run) {
            ColumnBounds bounds = run.bounds(binding.source());
            return written.descending() ? bounds.min() : bounds.max();
        }

        Comparator<KeptFile> byFirstValue() {
            return Comparator.comparing(file -> first(file.footer()), Comparator.nullsLast(values()));
        }

        boolean separates(List<KeptFile> files) {
            return KeyPruning.separates(binding.source(), files);
        }

        /** A value that the wanted number of rows surely reach, given runs in which every row passes the filters. */
        Optional<Object> boundary(Stream<? extends Statistics> runs, long wanted) {
            Column column = binding.source();
            List<? extends Statistics> counted = runs.filter(run -> last(run) != null
                            && run.nullCount(column).isPresent()
                            && !(type() == ScalarType.FLOAT64
                                    && run.bounds(column).mayHaveNaN()))
                    .sorted(Comparator.comparing(run -> requireNonNull(last(run)), values()))
                    .toList();
            long rows = 0;
            for (Statistics run : counted) {
                rows += run.rows() - run.nullCount(column).orElseThrow();
                if (rows >= wanted) {
                    return Optional.ofNullable(last(run));
                }
            }
            return Optional.empty();
        }

        /** The rows that sort no later than the value. NaN is below every number. */
        RowTest upTo(Object last) {
            Point point = new Point(type(), last);
            Domain values = Domain.of(type(), written.descending() ? Range.atLeast(point) : Range.atMost(point));
            return new RowTest.OnColumn(
                    binding.source(),
                    values.withNull(written.nullsFirst()).withNaN(!written.descending() || Domain.isNaN(last)),
                    Wrapping.BARE);
        }
    }
}
