package dev.coppice.storage.parquet;

import com.google.common.collect.Iterators;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Hands one column's cells to the writers of its leaves, with the levels that say how their values nest. */
final class Shredder {
    private final List<ColumnChunkWriter> writers = new ArrayList<>();
    private final Node root;
    private final boolean isTree;
    private byte[] bytes = {};
    private int at;

    /** @param leaves of this column and those after it */
    Shredder(Type type, Iterator<ColumnChunkWriter> leaves) {
        this.root = node(type, 0, 0, Iterators.transform(leaves, Leaf::new));
        this.isTree = ValueBytes.isTree(type);
    }

    void writePage(FlatColumn cells) throws IOException {
        if (isTree) {
            for (int row = 0; row < cells.size(); row++) {
                bytes = cells.array(row);
                at = cells.offset(row);
                writeOptional(root, 0, 0);
            }
        } else {
            writers.get(0).add(cells);
        }
        for (ColumnChunkWriter writer : writers) {
            writer.endPage(cells.size());
        }
    }

    void finish() throws IOException {
        for (ColumnChunkWriter writer : writers) {
            writer.finish();
        }
    }

    /** The levels are those of the value's parent. */
    private Node node(Type type, int repetition, int definition, Iterator<Leaf> leaves) {
        if (type instanceof ArrayType array) {
            return new Repeated(
                    node(array.element(), repetition + 1, definition + 2, leaves), repetition + 1, definition + 1);
        }
        if (type instanceof StructType struct) {
            return new Group(
                    struct.fields().stream()
                            .map(field -> node(field.type(), repetition, definition + 1, leaves))
                            .toList(),
                    definition + 1);
        }
        return type == ScalarType.INTERVAL
                ? new Group(List.of(leaves.next(), leaves.next(), leaves.next()), definition + 1)
                : leaves.next();
    }

    private void writeOptional(Node node, int repetition, int parentDefinition) {
        int width = bytes[at];
        if (width == ValueBytes.NULL) {
            at++;
            node.writeAbsent(repetition, parentDefinition);
        } else {
            long number = ValueBytes.getNumber(bytes, at);
            at += 1 + width;
            node.writePresent(number, repetition);
        }
    }

    private interface Node {
        void writePresent(long number, int repetition);

        void writeAbsent(int repetition, int definition);
    }

    private final class Leaf implements Node {
        private final ColumnChunkWriter writer;
        private final boolean takesBytes;

        Leaf(ColumnChunkWriter writer) {
            this.writer = writer;
            this.takesBytes = writer.takesBytes();
            writers.add(writer);
        }

        @Override
        public void writePresent(long number, int repetition) {
            if (takesBytes) {
                writer.add(bytes, at, (int) number, repetition);
                at += (int) number;
            } else {
                writer.add(number, repetition);
            }
        }

        @Override
        public void writeAbsent(int repetition, int level) {
            writer.addLevels(repetition, level);
        }
    }

    private final class Group implements Node {
        private final List<Node> fields;
        private final int definition;

        Group(List<Node> fields, int definition) {
            this.fields = fields;
            this.definition = definition;
        }

        @Override
        public void writePresent(long number, int repetition) {
            for (Node field : fields) {
                writeOptional(field, repetition, definition);
            }
        }

        @Override
        public void writeAbsent(int repetition, int level) {
            for (Node field : fields) {
                field.writeAbsent(repetition, level);
            }
        }
    }

    private final class Repeated implements Node {
        private final Node element;
        private final int laterElements;
        private final int definition;

        Repeated(Node element, int laterElements, int definition) {
            this.element = element;
            this.laterElements = laterElements;
            this.definition = definition;
        }

        @Override
        public void writePresent(long number, int repetition) {
            if (number == 0) {
                element.writeAbsent(repetition, definition);
            }
            for (int i = 0; i < number; i++) {
                writeOptional(element, i == 0 ? repetition : laterElements, definition + 1);
            }
        }

        @Override
        public void writeAbsent(int repetition, int level) {
            element.writeAbsent(repetition, level);
        }
    }
}
