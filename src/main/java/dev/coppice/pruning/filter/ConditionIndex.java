package dev.coppice.pruning.filter;

import com.google.common.collect.Lists;
import dev.coppice.metadata.Column;
import dev.coppice.sql.function.Body;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Indexes those of many conditions that only compare a few values, the subjects, with constants. A row then costs a
 * search, where an engine would try each condition in turn.
 */
public final class ConditionIndex {
    /** Each subject stands for a column, whose id is its place here. */
    private final Map<Expr, Column> standIns = new LinkedHashMap<>();

    private final List<TruthValues> outcomes = new ArrayList<>();
    private final BitSet covered = new BitSet();
    private final RankedColumns columns;

    /** @param isSubject whether a value may be worked out ahead of all the conditions, and once */
    public ConditionIndex(List<Expr> conditions, Predicate<Expr> isSubject) {
        FilterReader reader = new FilterReader(value -> operand(value, isSubject));
        List<TruthValues> all = conditions.stream().map(reader::condition).toList();
        RankedColumns common = columnsOf(all);
        for (TruthValues each : all) {
            boolean fits = common.decide(each.whenTrue()) && common.decide(each.whenFalse());
            covered.set(outcomes.size(), fits);
            outcomes.add(fits ? each : TruthValues.neverNull(RowTest.FALSE));
        }
        columns = covered.cardinality() == all.size() ? common : columnsOf(outcomes);
    }

    private static RankedColumns columnsOf(List<TruthValues> outcomes) {
        return new RankedColumns(outcomes.stream().flatMap(each -> Stream.of(each.whenTrue(), each.whenFalse())));
    }

    private Optional<ColumnOperand> operand(Expr value, Predicate<Expr> isSubject) {
        if (!(value.type() instanceof ScalarType type
                && type.isOrderable()
                && (standIns.containsKey(value) || isSubject.test(value)))) {
            return Optional.empty();
        }
        Column column = standIns.computeIfAbsent(value, any -> Column.of(standIns.size(), "", type));
        return Optional.of(new ColumnOperand(column, type, UnaryOperator.identity(), Wrapping.OTHER));
    }

    /** The numbers of the conditions that it holds. The others count as FALSE. */
    public BitSet covered() {
        return covered;
    }

    /** What the bodies below take the values of. */
    public List<Expr> subjects() {
        List<Expr> byId = List.copyOf(standIns.keySet());
        return IntStream.range(0, columns.size())
                .mapToObj(place -> byId.get(columns.column(place).id()))
                .toList();
    }

    /** Gives the number of the first condition that is TRUE, or NULL. */
    public Body first() {
        TestTree whenTrue = new TestTree(Lists.transform(outcomes, TruthValues::whenTrue), columns);
        return values -> {
            int number = whenTrue.first(columns.row(values));
            return number == TestTree.NONE ? null : Long.valueOf(number);
        };
    }

    /** Gives the OR of the conditions. */
    public Body any() {
        TruthValues or = TruthValues.or(outcomes);
        TestTree whenTrue = new TestTree(List.of(or.whenTrue()), columns);
        TestTree unlessFalse = new TestTree(List.of(or.whenFalse().complement()), columns);
        return values -> {
            int[] row = columns.row(values);
            if (unlessFalse.first(row) == TestTree.NONE) {
                return false;
            }
            return whenTrue.first(row) == TestTree.NONE ? null : Boolean.TRUE;
        };
    }
}
