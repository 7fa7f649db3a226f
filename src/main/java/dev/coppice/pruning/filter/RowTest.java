package dev.coppice.pruning.filter;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row test says whether a row passes a filter, in a form that bounds can decide. It has two outcomes, not SQL's
 * three: {@link FilterReader} has settled what NULL does, so a test and its complement add up to all rows.
 */
public sealed interface RowTest {
    RowTest TRUE = new Always(true);
    RowTest FALSE = new Always(false);

    Verdict verdict(Function<Column, ColumnBounds> bounds);

    RowTest complement();

    /** This test with each {@link OnColumn} replaced. */
    default RowTest mapColumns(Function<OnColumn, RowTest> change) {
        return this;
    }

    /** Whether some bounds could prove that no row passes. */
    boolean canSkip();

    /** The tests, other than AND and OR, that it is made of. */
    default Stream<RowTest> leaves() {
        return Stream.of(this);
    }

    /** Tests that must all pass for this one to. */
    default List<RowTest> conjuncts() {
        return List.of(this);
    }

    static RowTest allOf(List<RowTest> parts) {
        return Junction.of(true, parts);
    }

    static RowTest anyOf(List<RowTest> parts) {
        return Junction.of(false, parts);
    }

    record Always(boolean passes) implements RowTest {
        @Override
        public Verdict verdict(Function<Column, ColumnBounds> bounds) {
            return passes ? Verdict.ALL : Verdict.NONE;
        }

        @Override
        public RowTest complement() {
            return new Always(!passes);
        }

        @Override
        public boolean canSkip() {
            return !passes;
        }
    }

    /** Passes exactly the rows whose column holds one of the values. */
    record OnColumn(Column column, Domain values, Wrapping wrapping) implements RowTest {
        @Override
        public Verdict verdict(Function<Column, ColumnBounds> bounds) {
            return values.verdict(bounds.apply(column));
        }

        @Override
        public RowTest complement() {
            return new OnColumn(column, values.complement(), wrapping);
        }

        @Override
        public RowTest mapColumns(Function<OnColumn, RowTest> change) {
            return change.apply(this);
        }

        @Override
        public boolean canSkip() {
            return true;
        }
    }

    record Unknown(Obstacle obstacle) implements RowTest {
        @Override
        public Verdict verdict(Function<Column, ColumnBounds> bounds) {
            return Verdict.SOME;
        }

        @Override
        public RowTest complement() {
            return this;
        }

        @Override
        public boolean canSkip() {
            return false;
        }
    }

    /**
     * AND, where every part must pass, or else OR.
     *
     * @param index of many parts, or of their complements under AND; it is built on first use
     */
    record Junction(
            boolean every, List<RowTest> parts, @Nullable Supplier<TestTree> index) implements RowTest {
        private static final int FEWEST_INDEXED = 32;

        public Junction(boolean every, List<RowTest> parts) {
            this(
                    every,
                    parts,
                    parts.size() < FEWEST_INDEXED
                            ? null
                            : Suppliers.memoize(() -> new TestTree(
                                    every ? Lists.transform(parts, RowTest::complement) : parts,
                                    new RankedColumns(parts.stream()))));
        }

        /** Tests of one column become one test, so that a long list of them costs a binary search. */
        private static RowTest of(boolean every, List<RowTest> parts) {
            record Subject(int columnId, Wrapping wrapping) {}
            Map<Subject, List<OnColumn>> bySubject = new LinkedHashMap<>();
            List<RowTest> others = new ArrayList<>();
            for (RowTest part : flatten(every, parts)) {
                if (part instanceof OnColumn test) {
                    bySubject
                            .computeIfAbsent(new Subject(test.column.id(), test.wrapping), key -> new ArrayList<>())
                            .add(test);
                } else if (!(part instanceof Always always)) {
                    others.add(part);
                } else if (always.passes != every) {
                    return always;
                }
            }
            List<RowTest> merged = new ArrayList<>();
            bySubject.values().forEach(tests -> merged.add(merge(every, tests)));
            merged.addAll(others);
            return switch (merged.size()) {
                case 0 -> new Always(every);
                case 1 -> merged.get(0);
                default -> new Junction(every, merged);
            };
        }

        private static List<RowTest> flatten(boolean every, List<RowTest> parts) {
            return parts.stream()
                    .flatMap(part -> part instanceof Junction inner && inner.every == every
                            ? inner.parts.stream()
                            : Stream.of(part))
                    .toList();
        }

        private static OnColumn merge(boolean every, List<OnColumn> tests) {
            OnColumn first = tests.get(0);
            if (tests.size() == 1) {
                return first;
            }
            List<Domain> domains = tests.stream().map(OnColumn::values).toList();
            return new OnColumn(
                    first.column, every ? Domain.intersection(domains) : Domain.union(domains), first.wrapping);
        }

        @Override
        public Verdict verdict(Function<Column, ColumnBounds> bounds) {
            if (index != null) {
                Verdict ofAny = index.get().verdict(bounds);
                return every ? ofAny.complement() : ofAny;
            }
            Verdict decisive = every ? Verdict.NONE : Verdict.ALL;
            Verdict result = every ? Verdict.ALL : Verdict.NONE;
            for (RowTest part : parts) {
                Verdict verdict = part.verdict(bounds);
                if (verdict == decisive) {
                    return verdict;
                }
                result = result.with(verdict);
            }
            return result;
        }

        @Override
        public RowTest complement() {
            return new Junction(!every, parts.stream().map(RowTest::complement).toList());
        }

        @Override
        public RowTest mapColumns(Function<OnColumn, RowTest> change) {
            return of(every, parts.stream().map(part -> part.mapColumns(change)).toList());
        }

        @Override
        public boolean canSkip() {
            return every
                    ? parts.stream().anyMatch(RowTest::canSkip)
                    : parts.stream().allMatch(RowTest::canSkip);
        }

        @Override
        public Stream<RowTest> leaves() {
            return parts.stream().flatMap(RowTest::leaves);
        }

        @Override
        public List<RowTest> conjuncts() {
            return every && index == null ? parts : List.of(this);
        }
    }
}
