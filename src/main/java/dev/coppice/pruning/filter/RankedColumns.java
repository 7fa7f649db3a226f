package dev.coppice.pruning.filter;

import com.google.common.collect.Lists;
import dev.coppice.metadata.Column;
import dev.coppice.sql.function.Arguments;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns that some tests ask most about, each with its place in a row and its {@link Ranks}. */
final class RankedColumns {
    private static final int MOST_COLUMNS = 16;

    private final List<Column> columns = new ArrayList<>();
    private final List<Ranks> ranks = new ArrayList<>();
    private final Map<Integer, Integer> places = new HashMap<>();

    RankedColumns(Stream<RowTest> tests) {
        Map<Integer, List<RowTest.OnColumn>> byId = tests.flatMap(RowTest::leaves)
                .filter(RowTest.OnColumn.class::isInstance)
                .map(RowTest.OnColumn.class::cast)
                .collect(Collectors.groupingBy(leaf -> leaf.column().id()));
        byId.values().stream()
                .sorted(Comparator.comparingInt(leaves -> -leaves.size()))
                .limit(MOST_COLUMNS)
                .forEach(leaves -> {
                    places.put(leaves.get(0).column().id(), columns.size());
                    columns.add(leaves.get(0).column());
                    ranks.add(new Ranks(Lists.transform(leaves, RowTest.OnColumn::values)));
                });
    }

    int size() {
        return columns.size();
    }

    Column column(int place) {
        return columns.get(place);
    }

    Ranks ranks(int place) {
        return ranks.get(place);
    }

    /** Or -1. */
    int placeOf(Column column) {
        return places.getOrDefault(column.id(), -1);
    }

    /** Whether a row of these columns is enough to tell if it passes. */
    boolean decide(RowTest test) {
        return test.leaves()
                .allMatch(leaf -> leaf instanceof RowTest.Always
                        || (leaf instanceof RowTest.OnColumn on && placeOf(on.column()) >= 0));
    }

    int[] row(Arguments values) {
        int[] row = new int[ranks.size()];
        for (int i = 0; i < row.length; i++) {
            row[i] = ranks.get(i).of(values.value(i));
        }
        return row;
    }

    /** A test that they {@link #decide}, for a row of ranks. */
    Predicate<int[]> compile(RowTest test) {
        if (test instanceof RowTest.OnColumn leaf && placeOf(leaf.column()) >= 0) {
            int place = placeOf(leaf.column());
            Domain values = leaf.values();
            int[] spans = ranks.get(place).spans(values);
            return row -> row[place] < 0
                    ? (row[place] == Ranks.NULL ? values.hasNull() : values.hasNaN())
                    : Ranks.isWithin(spans, row[place]);
        }
        if (!(test instanceof RowTest.Junction junction)) {
            boolean passes = test.equals(RowTest.TRUE);
            return row -> passes;
        }
        List<Predicate<int[]>> parts =
                junction.parts().stream().map(this::compile).toList();
        boolean every = junction.every();
        return row -> {
            for (Predicate<int[]> part : parts) {
                if (part.test(row) != every) {
                    return !every;
                }
            }
            return every;
        };
    }
}
