package dev.coppice.format.arrow;

import dev.coppice.format.append.Allowance;
import dev.coppice.format.append.Scalars;
import dev.coppice.format.append.WriterFields;
import dev.coppice.format.read.BadRow;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.VectorBuilder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Type;

/** Reads the fields of a writer's Arrow schema, or of a struct in it. The table's schema bounds how deep it goes. */
final class ArrowColumns {
    /** More than any column's name has. */
    private static final int MOST_NAME_BYTES = 1204;

    private final WriterFields matched;
    private final List<ArrowValues.Layout> layouts = new ArrayList<>();

    ArrowColumns(List<Field> fields, WriterFields matched) {
        this.matched = matched;
        for (Field field : fields) {
            int index = layouts.size();
            boolean repeated = matched.column(index).type() instanceof ArrayType;
            layouts.add((repeated ? listOf(field, index) : itemOf(field, index))
                    .orElseThrow(() -> matched.mismatch(index, "Arrow", ArrowScalars.describe(field))));
        }
    }

    static List<Field> list(int count, IntFunction<Field> fields) {
        Objects.checkIndex(count, Schema.MAX_COLUMNS + 1);
        return IntStream.range(0, count).mapToObj(fields).toList();
    }

    static WriterFields match(String path, List<Field> fields, List<Column> columns) {
        // Many fields may share the bytes of one long name.
        return new WriterFields(
                path,
                columns,
                fields.stream()
                        .map(Field::nameAsByteBuffer)
                        .map(name -> name == null
                                ? ""
                                : StandardCharsets.UTF_8
                                        .decode(name.slice(
                                                name.position(), Math.min(name.remaining(), MOST_NAME_BYTES)))
                                        .toString())
                        .toList());
    }

    private Optional<ArrowValues.Layout> itemOf(Field field, int index) {
        String path = matched.path(index);
        if (field.dictionary() != null) {
            return Optional.empty();
        }
        if (matched.itemType(index) instanceof ScalarType type) {
            return ArrowScalars.of(field, new Scalars(path, type), type);
        }
        if (field.typeType() != Type.Struct_) {
            return Optional.empty();
        }
        List<Field> children = list(field.childrenLength(), field::children);
        ArrowColumns struct = new ArrowColumns(
                children, match(path, children, matched.column(index).fields()));
        return Optional.of(body -> {
            Opened opened = struct.open(body);
            return (at, vector, row) -> opened.copy(at, vector.setStruct(row), row);
        });
    }

    private Optional<ArrowValues.Layout> listOf(Field field, int index) {
        boolean large = field.typeType() == Type.LargeList;
        if (!(large || field.typeType() == Type.List) || field.dictionary() != null || field.childrenLength() != 1) {
            return Optional.empty();
        }
        long width = Allowance.width(matched.itemType(index));
        return itemOf(field.children(0), index).map(item -> body -> {
            IntUnaryOperator offsets = ArrowScalars.offsets(body.nextBuffer(), large);
            ArrowBody.Node node = body.nextNode();
            ArrowValues values = item.open(body);
            return (at, vector, row) -> {
                int from = offsets.applyAsInt(at);
                int to = offsets.applyAsInt(at + 1);
                Objects.checkFromToIndex(from, to, node.length());
                body.allowance().spend((to - from) * width);
                VectorBuilder elements = vector.setArray(row);
                for (int element = from; element < to; element++) {
                    if (!node.has(element)) {
                        throw new BadRow(0, matched.path(index), "An array cannot have a null element.");
                    }
                    values.copy(element, elements, vector.addElement(row));
                }
            };
        });
    }

    Opened open(ArrowBody body) {
        Opened opened = new Opened();
        for (int field = 0; field < layouts.size(); field++) {
            opened.nodes[field] = body.nextNode();
            opened.values[field] = layouts.get(field).open(body);
        }
        return opened;
    }

    /** Their values in one record batch. */
    final class Opened {
        private final ArrowBody.Node[] nodes = new ArrowBody.Node[layouts.size()];
        private final ArrowValues[] values = new ArrowValues[layouts.size()];

        void copy(int index, VectorBuilder[] vectors, int row) {
            for (int field = 0; field < nodes.length; field++) {
                if (nodes[field].has(index)) {
                    values[field].copy(index, vectors[matched.place(field)], row);
                }
            }
        }
    }
}
