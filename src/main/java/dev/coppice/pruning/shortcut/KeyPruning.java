package dev.coppice.pruning.shortcut;

import com.google.common.collect.Range;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.pruning.KeptFile;
import dev.coppice.pruning.Shortcut;
import dev.coppice.pruning.filter.Domain;
import dev.coppice.pruning.filter.FilterReader;
import dev.coppice.pruning.filter.Point;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.pruning.filter.Wrapping;
import dev.coppice.sql.optimizer.ConstantFolding;
import dev.coppice.sql.optimizer.Substitution;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a join's small side, or a filter's subquery, ahead of the query, and prunes a large scan by what it gives. */
record KeyPruning(Readings readings) {
    private static final int MAX_KEYS = 2_000;

    /** The probed rows are read twice, so they must be few beside those that may be skipped. */
    private static final int SIZE_RATIO = 10;

    /** A side whose rows are kept only where they match may be pruned by the other. */
    void byOtherSide(Rel.Join join) {
        List<Expr> conditions = Conditions.conjuncts(join.condition());
        if (join.kind() == Rel.Join.Kind.INNER || join.kind() == Rel.Join.Kind.RIGHT) {
            prune(join.left(), join.right(), conditions);
        }
        if (join.kind() == Rel.Join.Kind.INNER || join.kind() == Rel.Join.Kind.LEFT) {
            prune(join.right(), join.left(), conditions);
        }
    }

    private void prune(Rel large, Rel small, List<Expr> conditions) {
        Rel first = Projected.of(small).source();
        Rel source =
                first instanceof Rel.Shared reader ? Projected.of(reader.plan()).source() : first;
        boolean oneRow = source.equals(Rel.Values.ONE_ROW)
                || (source instanceof Rel.Aggregate total
                        && total.keys().isEmpty()
                        && total.groupingSets().isEmpty());
        for (Expr condition : conditions) {
            if (oneRow) {
                byOnlyRow(large, small, condition);
            } else if (condition instanceof Expr.Call equal && equal.is(Operator.EQUAL)) {
                byKeys(large, equal.argument(0), small, equal.argument(1));
                byKeys(large, equal.argument(1), small, equal.argument(0));
            }
        }
    }

    /** As in {@code FROM events, settings WHERE day BETWEEN settings.first AND settings.last}. */
    private void byOnlyRow(Rel large, Rel small, Expr condition) {
        List<PlanColumn> columns = small.columns();
        Function<List<@Nullable Object>, Expr> given = row -> Substitution.of(IntStream.range(0, columns.size())
                        .mapToObj(i -> new Assignment(
                                columns.get(i), new Literal(columns.get(i).type(), row.get(i))))
                        .toList())
                .apply(condition);
        sourceOf(large, given.apply(Collections.nCopies(columns.size(), null)))
                .filter(shape -> isWorthProbing(shape.scan(), shape.key(), small))
                .flatMap(shape -> readings.rows(small))
                .flatMap(rows -> sourceOf(large, given.apply(rows.get(0))))
                .ifPresent(source -> narrow(source.scan(), source.key(), Shortcut.JOIN_KEYS));
    }

    private void byKeys(Rel large, Expr key, Rel small, Expr smallKey) {
        Optional<Source> keyed = sourceOf(large, key);
        if (keyed.isEmpty()
                || !Traits.equalMeansSame(key.type())
                || !small.columns().containsAll(Traits.columnsOf(smallKey))) {
            return;
        }
        Scan scan = keyed.get().scan();
        Expr stored = keyed.get().key();
        Rel keys = new Rel.Project(small, List.of(Assignment.of("", smallKey)));
        if (isWorthProbing(scan, stored, keys)) {
            distinctValues(keys)
                    .ifPresent(values -> narrow(scan, Operator.IN_ARRAY.test(stored, values), Shortcut.JOIN_KEYS));
        }
    }

    /** The scan from which each row takes its key, and the key restated over the scan's columns. */
    private record Source(Scan scan, Expr key) {}

    private Optional<Source> sourceOf(Rel plan, Expr key) {
        Projected projected = Projected.of(plan);
        Rel source = projected.source();
        return projected
                .restate(key)
                .filter(restated -> source.columns().containsAll(Traits.columnsOf(restated)))
                .flatMap(restated -> {
                    if (source instanceof Scan scan && readings.knows(scan)) {
                        return Optional.of(new Source(scan, restated));
                    }
                    return rowByRowInputs(source).stream()
                            .flatMap(input -> sourceOf(input, restated).stream())
                            .findFirst();
                });
    }

    /** The inputs that lose only rows of their own when some are taken away. */
    private static List<Rel> rowByRowInputs(Rel node) {
        if (node instanceof Rel.Join join) {
            return switch (join.kind()) {
                case INNER -> join.inputs();
                case LEFT -> List.of(join.left());
                case RIGHT -> List.of(join.right());
                case FULL -> List.of();
            };
        }
        return node instanceof Rel.Filter || node instanceof Rel.Unnest ? node.inputs() : List.of();
    }

    void bySubqueries(Scan scan) {
        for (Expr filter : scan.filters()) {
            if (!Traits.hasSubquery(filter)) {
                continue;
            }

            Expr known = filter.rewrite(
                    node -> node instanceof Expr.Subquery subquery ? answer(subquery, scan, filter) : node);
            if (!known.equals(filter)) {
                narrow(scan, known, Shortcut.SUBQUERY);
            }
        }
    }

    private Expr answer(Expr.Subquery subquery, Scan scan, Expr filter) {
        Expr sought = subquery.operand();
        boolean scalar = subquery.kind() == Expr.Subquery.Kind.SCALAR;
        if (!(scalar || (sought != null && Traits.equalMeansSame(sought.type())))
                || !isWorthProbing(scan, filter, subquery.plan())) {
            return subquery;
        }
        Optional<Expr> answer = sought == null
                ? readings.probe(new Rel.Project(Rel.Values.ONE_ROW, List.of(Assignment.of("", subquery))))
                        .map(values -> new Literal(subquery.type(), values.get(0)))
                : distinctValues(subquery.plan()).map(values -> Operator.IN_ARRAY.test(sought, values));
        return answer.orElse(subquery);
    }

    private List<Literal> evaluate(List<Expr> constants) {
        List<Assignment> columns =
                constants.stream().map(constant -> Assignment.of("", constant)).toList();
        List<@Nullable Object> row = readings.rows(new Rel.Project(Rel.Values.ONE_ROW, columns))
                .orElseThrow(() -> CoppiceException.invalidQuery("A constant failed"))
                .get(0);
        return IntStream.range(0, row.size())
                .mapToObj(i -> new Literal(constants.get(i).type(), row.get(i)))
                .toList();
    }

    private boolean isWorthProbing(Scan scan, Expr condition, Rel probed) {
        List<KeptFile> files = readings.files(scan);
        long work = Readings.work(files);
        return work >= Readings.WORK_OF_A_PROBE
                && readings.work(probed) * SIZE_RATIO <= work
                && Traits.columnsOf(condition).stream()
                        .flatMap(column -> scan.sourceOf(column).stream())
                        .anyMatch(column -> separates(column, files))
                && readings.isRepeatable(probed);
    }

    /** Whether the rows are so arranged that a typical block's values of the column are in few of the others. */
    static boolean separates(Column column, List<KeptFile> files) {
        if (files.isEmpty() || column.id() < 0 || !(column.type() instanceof ScalarType type)) {
            return false;
        }
        KeptFile middle = files.get(files.size() / 2);
        int[] blocks = middle.blocks().stream().toArray();
        ColumnBounds bounds =
                middle.footer().blocks().get(blocks[blocks.length / 2]).bounds(column);
        if (bounds.min() == null || bounds.max() == null) {
            return false;
        }
        Domain typical = Domain.of(type, Range.closed(new Point(type, bounds.min()), new Point(type, bounds.max())));
        List<KeptFile> overlapping = KeptFile.narrow(files, new RowTest.OnColumn(column, typical, Wrapping.BARE));
        return KeptFile.blockCount(overlapping) * 2 <= KeptFile.blockCount(files);
    }

    /** An array of the values in a plan's one column, if they are few. */
    private Optional<Literal> distinctValues(Rel plan) {
        PlanColumn column = plan.columns().get(0);
        Rel distinct = new Rel.Aggregate(plan, List.of(Assignment.of("", column)), List.of(), List.of());
        return readings.probe(new Rel.Limit(distinct, MAX_KEYS + 1, 0))
                .filter(values -> values.size() <= MAX_KEYS)
                .map(values -> new Literal(new ArrayType(column.type()), values));
    }

    private void narrow(Scan scan, Expr condition, Shortcut reason) {
        Expr folded =
                new ConstantFolding(this::evaluate).fold(List.of(condition)).get(0);
        readings.narrow(scan, KeptFile.narrow(readings.files(scan), FilterReader.read(folded, scan)), reason);
    }
}
