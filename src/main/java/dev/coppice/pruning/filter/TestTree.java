package dev.coppice.pruning.filter;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Searches many tests without trying each. A node has bounds on what its tests let through, as a block has on its rows,
 * and is skipped where a row or a block lies outside them. The bounds are {@link Ranks}.
 */
final class TestTree {
    static final int NONE = Integer.MAX_VALUE;

    /** What some rows may hold, or some tests let through. */
    private static final class Box {
        /** For each column, the first rank and the one after the last. */
        final int[] starts;

        final int[] ends;

        /** For each column, a bit for NULL and one for NaN. */
        long specials;

        Box(int columns) {
            starts = new int[columns];
            ends = new int[columns];
        }

        void set(int place, int start, int end, boolean hasNull, boolean hasNaN) {
            starts[place] = start;
            ends[place] = end;
            specials &= ~bits(place);
            specials |= (hasNull ? bit(place, Ranks.NULL) : 0) | (hasNaN ? bit(place, Ranks.NAN) : 0);
        }

        Box around(Box other) {
            Box both = new Box(starts.length);
            Arrays.setAll(both.starts, i -> Math.min(starts[i], other.starts[i]));
            Arrays.setAll(both.ends, i -> Math.max(ends[i], other.ends[i]));
            both.specials = specials | other.specials;
            return both;
        }

        boolean holds(int[] row) {
            for (int i = 0; i < row.length; i++) {
                if (row[i] < 0 ? (specials & bit(i, row[i])) == 0 : row[i] < starts[i] || row[i] >= ends[i]) {
                    return false;
                }
            }
            return true;
        }

        boolean meets(Box other) {
            for (int i = 0; i < starts.length; i++) {
                if ((other.starts[i] >= ends[i] || other.ends[i] <= starts[i])
                        && (specials & other.specials & bits(i)) == 0) {
                    return false;
                }
            }
            return true;
        }

        boolean encloses(Box other) {
            for (int i = 0; i < starts.length; i++) {
                if (other.starts[i] < starts[i] || other.ends[i] > ends[i]) {
                    return false;
                }
            }
            return true;
        }

        int middle(int place) {
            return starts[place] + ends[place];
        }

        private static long bit(int place, int special) {
            return 1L << (2 * place + special - Ranks.NULL);
        }

        private static long bits(int place) {
            return 3L << (2 * place);
        }
    }

    private sealed interface Node {
        Box box();

        /** The lowest among its tests. */
        int number();
    }

    private record Option(Box box, int number, RowTest test, Predicate<int[]> onRanks) implements Node {}

    private record Fork(Box box, int number, Node earlier, Node later) implements Node {}

    private final RankedColumns columns;
    private final Node root;

    TestTree(List<RowTest> tests, RankedColumns columns) {
        this.columns = columns;
        List<Node> options = new ArrayList<>();
        for (int i = 0; i < tests.size(); i++) {
            RowTest test = tests.get(i);
            for (RowTest option : test instanceof RowTest.Junction any && !any.every() ? any.parts() : List.of(test)) {
                options.add(new Option(boxOf(option), i, option, columns.compile(option)));
            }
        }
        root = over(options);
    }

    private Box boxOf(RowTest test) {
        Box box = new Box(columns.size());
        for (int place = 0; place < columns.size(); place++) {
            box.set(place, 0, columns.ranks(place).count(), true, true);
        }
        for (RowTest part : test.conjuncts()) {
            if (part instanceof RowTest.OnColumn leaf && columns.placeOf(leaf.column()) >= 0) {
                int place = columns.placeOf(leaf.column());
                Domain values = leaf.values();
                int[] spans = columns.ranks(place).spans(values);
                int start = spans.length == 0 ? box.ends[place] : spans[0];
                box.set(
                        place,
                        start,
                        spans.length == 0 ? 0 : spans[spans.length - 1],
                        values.hasNull(),
                        values.hasNaN());
            }
        }
        return box;
    }

    private Node over(List<Node> nodes) {
        if (nodes.size() == 1) {
            return nodes.get(0);
        }
        IntStream.range(0, columns.size())
                .boxed()
                .max(Comparator.comparingDouble(place -> spread(nodes, place)))
                .ifPresent(place ->
                        nodes.sort(Comparator.comparingInt(node -> node.box().middle(place))));
        Node one = over(new ArrayList<>(nodes.subList(0, nodes.size() / 2)));
        Node other = over(new ArrayList<>(nodes.subList(nodes.size() / 2, nodes.size())));
        Box box = one.box().around(other.box());
        return one.number() <= other.number()
                ? new Fork(box, one.number(), one, other)
                : new Fork(box, other.number(), other, one);
    }

    /** How well a column tells the nodes apart: the distance between the furthest two, against their widths. */
    private static double spread(List<Node> nodes, int place) {
        int least = Integer.MAX_VALUE;
        int most = 0;
        double widths = 1;
        for (Node node : nodes) {
            Box box = node.box();
            least = Math.min(least, box.middle(place));
            most = Math.max(most, box.middle(place));
            widths += Math.max(0, box.ends[place] - box.starts[place]);
        }
        return (most - least) / widths;
    }

    /** The number of the first test that a row of ranks passes, or {@link #NONE}. */
    int first(int[] row) {
        return first(root, row, NONE);
    }

    private static int first(Node node, int[] row, int best) {
        if (node.number() >= best || !node.box().holds(row)) {
            return best;
        }
        if (node instanceof Fork fork) {
            return first(fork.later, row, first(fork.earlier, row, best));
        }
        return ((Option) node).onRanks.test(row) ? node.number() : best;
    }

    /** That of the OR of its tests. */
    Verdict verdict(Function<Column, ColumnBounds> bounds) {
        Box rows = new Box(columns.size());
        for (int place = 0; place < columns.size(); place++) {
            ColumnBounds own = bounds.apply(columns.column(place));
            Ranks ranks = columns.ranks(place);
            int start = own.mayHaveValue() ? Math.max(0, ranks.of(own.min())) : ranks.count();
            int last = ranks.of(own.max());
            int end = last < 0 ? ranks.count() : last + 1;
            rows.set(place, start, own.mayHaveValue() ? end : 0, own.mayHaveNull(), own.mayHaveNaN());
        }
        if (any(root, box -> box.encloses(rows), test -> test.verdict(bounds) == Verdict.ALL)) {
            return Verdict.ALL;
        }
        return any(root, rows::meets, test -> test.verdict(bounds) != Verdict.NONE) ? Verdict.SOME : Verdict.NONE;
    }

    private static boolean any(Node node, Predicate<Box> mayHold, Predicate<RowTest> holds) {
        return mayHold.test(node.box())
                && (node instanceof Fork fork
                        ? any(fork.earlier, mayHold, holds) || any(fork.later, mayHold, holds)
                        : holds.test(((Option) node).test));
    }
}
