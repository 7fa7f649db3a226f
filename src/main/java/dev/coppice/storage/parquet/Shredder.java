package dev.coppice.storage.parquet;

import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/**
 * Hands one column's cells to the writers of its leaves, with the levels that say how their values nest. It takes a
 * {@link ValueTree} apart one node at a time, for all the rows of a page.
 */
final class Shredder {
    private final Type type;
    private final Iterator<ColumnChunkWriter> unused;
    private final List<ColumnChunkWriter> writers = new ArrayList<>();

    /**
     * What a leaf would have levels for, if it stood at some node: each value, and each NULL or empty array above.
     *
     * @param rows the row of each
     * @param repetition the level of the nearest array's later elements
     * @param element the definition level of that array's elements; below it there is nothing in the tree
     * @param present the definition level of this node's values
     */
    private record Entries(int[] rows, int[] repetitions, int[] definitions, int repetition, int element, int present) {

        /** One level down, with none of its values yet known to be present. */
        Entries child() {
            return new Entries(rows, repetitions, definitions.clone(), repetition, element, present + 1);
        }

        /** @param counts of each array that is present */
        Entries elements(FlatColumn counts) {
            int size = rows.length;
            for (long count : counts.numbers()) {
                size += (int) Math.max(0, count - 1);
            }
            Entries inner =
                    new Entries(new int[size], new int[size], new int[size], repetition + 1, present + 1, present + 1);
            Arrays.fill(inner.repetitions, inner.repetition);
            for (int entry = 0, array = 0, at = 0; entry < rows.length; entry++) {
                int count = definitions[entry] == present ? counts.length(array++) : 0;
                int definition = count == 0 ? definitions[entry] : inner.element;
                inner.repetitions[at] = repetitions[entry];
                do {
                    inner.rows[at] = rows[entry];
                    inner.definitions[at++] = definition;
                } while (--count > 0);
            }
            return inner;
        }
    }

    /** @param leaves of this column and those after it */
    Shredder(Type type, Iterator<ColumnChunkWriter> leaves) {
        this.type = type;
        this.unused = leaves;
    }

    /** It uses up the cells, which must be a selection of their own. */
    void writePage(FlatColumn cells) throws IOException {
        if (ValueTree.holds(type)) {
            int[] zeros = new int[cells.size()];
            shred(type, cells, new Entries(RowSelection.firstRows(cells.size()), zeros, zeros, 0, 0, 0).child(), 0);
        } else {
            writer(0).writePage(cells);
        }
    }

    void finish() throws IOException {
        for (ColumnChunkWriter writer : writers) {
            writer.closeDictionary();
        }
    }

    private ColumnChunkWriter writer(int leaf) {
        if (leaf == writers.size()) {
            writers.add(unused.next());
        }
        return writers.get(leaf);
    }

    /** Returns the leaf after this node's last. */
    private int shred(Type node, FlatColumn cells, Entries entries, int firstLeaf) throws IOException {
        FlatColumn values =
                take(cells, entries, !ValueTree.holds(node) && writer(firstLeaf).takesBytes());
        int leaf = firstLeaf;
        if (node instanceof ArrayType array) {
            leaf = shred(array.element(), cells, entries.elements(values).child(), leaf);
        } else if (node instanceof StructType struct) {
            for (StructType.Field field : struct.fields()) {
                leaf = shred(field.type(), cells, entries.child(), leaf);
            }
        } else if (node == ScalarType.INTERVAL) {
            // Its parts are required, so they add no level.
            for (int part = 0; part < ValueTree.INTERVAL_PARTS; part++) {
                leaf = shred(ScalarType.INT64, cells, entries, leaf);
            }
        } else {
            writer(leaf++).writePage(values, entries.repetitions, entries.definitions, cells.size());
        }
        return leaf;
    }

    /** A node's values that are present, which it marks in the entries. The cells' places move past the node. */
    private static FlatColumn take(FlatColumn cells, Entries entries, boolean hasBytes) {
        int[] rows = entries.rows;
        int[] definitions = entries.definitions;
        long[] numbers = new long[rows.length];
        long[] places = new long[hasBytes ? rows.length : 0];
        int count = 0;
        for (int entry = 0; entry < rows.length; entry++) {
            if (definitions[entry] >= entries.element) {
                int row = rows[entry];
                int tag = cells.array(row)[cells.offset(row)];
                int present = -tag >>> Integer.SIZE - 1;
                long number = ValueTree.getNumber(cells.array(row), cells.offset(row) + 1, tag - present);
                long after = cells.places()[row] + 1 + tag - present;
                cells.places()[row] = hasBytes ? after + number : after;
                definitions[entry] = Math.max(definitions[entry], present * entries.present);
                numbers[count] = number;
                if (hasBytes) {
                    places[count] = after;
                }
                count += present;
            }
        }
        return hasBytes
                ? new FlatColumn(first(count, numbers), new BitSet(), cells.arrays(), first(count, places))
                : FlatColumn.ofNumbers(first(count, numbers), new BitSet());
    }

    private static long[] first(int count, long[] all) {
        return count == all.length ? all : Arrays.copyOf(all, count);
    }
}
