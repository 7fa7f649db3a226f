package dev.coppice.storage.parquet;

import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A value tree makes one run of bytes of each array, struct or INTERVAL in a column. A row has all its values of one node
 * of the type together, and the nodes in the order of the schema, so it is written and read a node at a time. A value is a
 * zero if it is NULL. Otherwise it is one more than its number's width, and so many of the number's low bytes. The
 * number is the value itself, or the length of the bytes that follow, or how many elements there are.
 */
final class ValueTree {
    static final int INTERVAL_PARTS = 3;

    /** @param rows the row of each of its values */
    private record Node(FlatColumn values, int[] rows, byte[] tags) {}

    private final List<Node> nodes = new ArrayList<>();
    private final long[] elements;

    private ValueTree(long[] elements) {
        this.elements = elements;
    }

    static boolean holds(Type type) {
        return !(type instanceof ScalarType) || type == ScalarType.INTERVAL;
    }

    /** @param elements for each row, a count to which the elements of its arrays are added */
    static FlatColumn of(Column column, Vector vector, long[] elements) {
        int size = elements.length;
        ValueTree tree = new ValueTree(elements);
        tree.add(column, column.type(), vector, RowSelection.firstRows(size), new BitSet());
        return tree.cells(size);
    }

    /** @param absent the values whose struct is NULL */
    private void add(Column column, Type type, Vector vector, int[] rows, BitSet absent) {
        if (vector instanceof Vector.Lists lists) {
            addArrays(column, ((ArrayType) type).element(), lists, rows, absent);
            return;
        }
        FlatColumn values = holds(type)
                ? FlatColumn.ofNumbers(new long[rows.length], vector.nulls())
                : ScalarCells.of((ScalarType) type, vector, rows.length);
        if (column.required() && values.nulls().cardinality() > absent.cardinality()) {
            throw Flattener.missing(column);
        }
        addNode(values, rows);
        if (vector instanceof Vector.Structs structs) {
            for (int i = 0; i < column.fields().size(); i++) {
                Column field = column.fields().get(i);
                add(field, field.type(), structs.fields().get(i), rows, values.nulls());
            }
        } else if (type == ScalarType.INTERVAL) {
            addIntervals(vector, rows, values.nulls());
        }
    }

    /** A NULL array is stored as an empty one. */
    private void addArrays(Column column, Type element, Vector.Lists lists, int[] rows, BitSet absent) {
        if (!lists.elements().nulls().isEmpty()) {
            throw ArrayType.nullElement(column.name());
        }
        int[] offsets = lists.offsets();
        long[] counts = new long[rows.length];
        int[] elementRows = new int[offsets[rows.length]];
        for (int i = 0; i < rows.length; i++) {
            counts[i] = offsets[i + 1] - offsets[i];
            elements[rows[i]] += counts[i];
            Arrays.fill(elementRows, offsets[i], offsets[i + 1], rows[i]);
        }
        addNode(FlatColumn.ofNumbers(counts, absent), rows);
        add(column, element, lists.elements(), elementRows, new BitSet());
    }

    private void addIntervals(Vector vector, int[] rows, BitSet nulls) {
        long[][] parts = new long[INTERVAL_PARTS][rows.length];
        for (int i = 0; i < rows.length; i++) {
            if (vector.get(i) instanceof Interval interval) {
                parts[0][i] = interval.months();
                parts[1][i] = interval.days();
                parts[2][i] = interval.micros();
            }
        }
        for (long[] part : parts) {
            addNode(FlatColumn.ofNumbers(part, nulls), rows);
        }
    }

    private void addNode(FlatColumn values, int[] rows) {
        long[] nulls = Arrays.copyOf(values.nulls().toLongArray(), rows.length / Long.SIZE + 1);
        byte[] tags = new byte[rows.length];
        for (int i = 0; i < tags.length; i++) {
            // Its bits but for the copies of its sign, of which zero has none.
            long bits = values.numbers()[i] ^ values.numbers()[i] << 1;
            int width = (Long.SIZE + Byte.SIZE - 1 - Long.numberOfLeadingZeros(bits)) >> 3;
            tags[i] = (byte) ((1 + width) * (~nulls[i / Long.SIZE] >>> i & 1));
        }
        nodes.add(new Node(values, rows, tags));
    }

    /** Numbers are written eight bytes at a time, so each row ends with that many to spare. */
    private FlatColumn cells(int size) {
        long[] lengths = new long[size];
        nodes.forEach(node -> measure(node, lengths));
        int[] offsets = new int[size + 1];
        for (int row = 0; row < size; row++) {
            offsets[row + 1] = Math.toIntExact(offsets[row] + lengths[row] + PackedColumn.SLACK);
        }
        byte[] bytes = new byte[offsets[size]];
        int[] ends = offsets.clone();
        nodes.forEach(node -> write(node, bytes, ends));
        return FlatColumn.ofBytes(bytes, offsets, new BitSet());
    }

    private static void measure(Node node, long[] lengths) {
        boolean hasBytes = node.values.hasBytes();
        for (int i = 0; i < node.tags.length; i++) {
            int tag = node.tags[i];
            lengths[node.rows[i]] += Math.max(1, tag) + (hasBytes && tag > 0 ? node.values.length(i) : 0);
        }
    }

    private static void write(Node node, byte[] bytes, int[] ends) {
        FlatColumn values = node.values;
        boolean hasBytes = values.hasBytes();
        for (int i = 0; i < node.tags.length; i++) {
            int at = ends[node.rows[i]];
            bytes[at] = node.tags[i];
            PackedColumn.LONGS.set(bytes, at + 1, values.numbers()[i]);
            at += Math.max(1, node.tags[i]);
            if (hasBytes && node.tags[i] > 0) {
                System.arraycopy(values.array(i), values.offset(i), bytes, at, values.length(i));
                at += values.length(i);
            }
            ends[node.rows[i]] = at;
        }
    }

    /** The number of this width that starts here. */
    static long getNumber(byte[] bytes, int at, int width) {
        // In halves, since Java would take a shift of 64 bits for none.
        int half = (Long.SIZE - Byte.SIZE * width) / 2;
        return (long) PackedColumn.LONGS.get(bytes, at) << half << half >> half >> half;
    }
}
