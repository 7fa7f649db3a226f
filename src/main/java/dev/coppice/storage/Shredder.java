package dev.coppice.storage;

import dev.coppice.model.ArrayType;
import dev.coppice.model.ScalarType;
import dev.coppice.model.StructType;
import dev.coppice.model.Type;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Hands {@link Packed} rows to Parquet's column writers, with the levels that say how their values nest. */
final class Shredder {
    private final Node[] columns;
    private byte[] bytes = {};
    private int at;

    Shredder(ParquetSchema schema, ColumnWriteStore store) {
        Iterator<Leaf> leaves = schema.message().getColumns().stream()
                .map(descriptor -> new Leaf(descriptor, store.getColumnWriter(descriptor)))
                .iterator();
        this.columns = schema.columns().stream()
                .map(column -> node(column.type(), 0, 0, leaves))
                .toArray(Node[]::new);
    }

    void write(byte[] page, int row) {
        bytes = page;
        at = row + Packed.HEADER + Packed.keyLength(page, row);
        for (Node column : columns) {
            writeOptional(column, 0, 0);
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
        if (width == Packed.NULL) {
            at++;
            node.writeAbsent(repetition, parentDefinition);
        } else {
            long number = Packed.getNumber(bytes, at);
            at += 1 + width;
            node.writePresent(number, repetition);
        }
    }

    private interface Node {
        void writePresent(long number, int repetition);

        void writeAbsent(int repetition, int definition);
    }

    private final class Leaf implements Node {
        private final ColumnWriter writer;
        private final PrimitiveTypeName type;
        private final int definition;

        Leaf(ColumnDescriptor descriptor, ColumnWriter writer) {
            this.writer = writer;
            this.type = descriptor.getPrimitiveType().getPrimitiveTypeName();
            this.definition = descriptor.getMaxDefinitionLevel();
        }

        @Override
        public void writePresent(long number, int repetition) {
            switch (type) {
                case BOOLEAN -> writer.write(number != 0, repetition, definition);
                case INT32 -> writer.write((int) number, repetition, definition);
                case INT64 -> writer.write(number, repetition, definition);
                case DOUBLE -> writer.write(Double.longBitsToDouble(number), repetition, definition);
                default -> {
                    int length = (int) number;
                    writer.write(Binary.fromConstantByteArray(bytes, at, length), repetition, definition);
                    at += length;
                }
            }
        }

        @Override
        public void writeAbsent(int repetition, int level) {
            writer.writeNull(repetition, level);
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
