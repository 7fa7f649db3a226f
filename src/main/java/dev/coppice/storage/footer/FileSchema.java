package dev.coppice.storage.footer;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Describes a file's columns, as {@code ParquetSchema} laid them out. Files with the same columns share one. */
public final class FileSchema {
    private record Key(List<SchemaElement> elements, String scalarTypes) {}

    private static final Cache<Key, FileSchema> SHARED =
            Caffeine.newBuilder().weakValues().build();

    /**
     * Describes one of Parquet's own columns: a scalar, or one of the three parts of an INTERVAL.
     *
     * @param definition the definition level of a value that is present
     */
    public record Leaf(ScalarType type, SchemaElement element, List<String> path, int definition, boolean repeated) {
        long logicalBytes(long values, long textBytes) {
            if (type == ScalarType.INTERVAL) {
                return values * (element.name.equals("micros") ? Long.BYTES : Integer.BYTES);
            }
            return type.logicalBytes(values, textBytes);
        }
    }

    /** Ties a top-level column to its part of the schema, and to the leaves from {@code firstLeaf} up to {@code endLeaf}. */
    public record Field(Column column, List<SchemaElement> elements, int firstLeaf, int endLeaf) {}

    private final List<Field> fields = new ArrayList<>();
    private final Map<Integer, Field> byId = new HashMap<>();
    private final List<Leaf> leaves = new ArrayList<>();
    private final List<Column> columns;

    static FileSchema of(List<SchemaElement> elements, String scalarTypes) {
        return SHARED.get(new Key(elements, scalarTypes), FileSchema::new);
    }

    private FileSchema(Key key) {
        Iterator<String> scalars = List.of(key.scalarTypes.split(",")).iterator();
        ListIterator<SchemaElement> rest = key.elements.listIterator(1);
        while (rest.hasNext()) {
            int start = rest.nextIndex();
            int firstLeaf = leaves.size();
            SchemaElement top = key.elements.get(start);
            Column column = Column.of(
                    top.field_id, top.name, read(rest, scalars, List.of()).type());
            Field field = new Field(column, key.elements.subList(start, rest.nextIndex()), firstLeaf, leaves.size());
            fields.add(field);
            byId.put(column.id(), field);
        }
        columns = fields.stream().map(Field::column).toList();
    }

    private StructType.Field read(
            ListIterator<SchemaElement> rest, Iterator<String> scalars, List<SchemaElement> parents) {
        SchemaElement element = rest.next();
        List<SchemaElement> path = with(parents, element);
        if (element.isSetType()) {
            return new StructType.Field(element.name, addLeaf(ScalarType.valueOf(scalars.next()), path));
        }
        FieldRepetitionType firstChild = rest.next().repetition_type;
        rest.previous();
        Type type = switch (firstChild) {
            case REPEATED ->
                new ArrayType(read(rest, scalars, with(path, rest.next())).type());
            case REQUIRED -> {
                for (int i = 0; i < element.num_children; i++) {
                    addLeaf(ScalarType.INTERVAL, with(path, rest.next()));
                }
                yield ScalarType.valueOf(scalars.next());
            }
            case OPTIONAL ->
                new StructType(Stream.generate(() -> read(rest, scalars, path))
                        .limit(element.num_children)
                        .toList());
        };
        return new StructType.Field(element.name, type);
    }

    private ScalarType addLeaf(ScalarType type, List<SchemaElement> path) {
        leaves.add(new Leaf(
                type,
                path.get(path.size() - 1),
                path.stream().map(SchemaElement::getName).toList(),
                (int) path.stream()
                        .filter(step -> step.repetition_type != FieldRepetitionType.REQUIRED)
                        .count(),
                path.stream().anyMatch(step -> step.repetition_type == FieldRepetitionType.REPEATED)));
        return type;
    }

    private static List<SchemaElement> with(List<SchemaElement> path, SchemaElement next) {
        return Stream.concat(path.stream(), Stream.of(next)).toList();
    }

    public List<Column> columns() {
        return columns;
    }

    public Collection<Field> fields() {
        return fields;
    }

    public Leaf leaf(int index) {
        return leaves.get(index);
    }

    /** Null for a column that is newer than the file. */
    @Nullable
    Field field(Column column) {
        // Pruning asks for each block, and ids are places until a column is dropped.
        int id = column.id();
        Field guess = id > 0 && id <= fields.size() ? fields.get(id - 1) : null;
        return guess != null && guess.column.id() == id ? guess : byId.get(id);
    }

    int leafCount() {
        return leaves.size();
    }

    /** Over a column, or the field of it that the path leads to. One that is newer than the file has no leaves. */
    long sumOverLeaves(Column column, List<Integer> fieldPath, IntToLongFunction measure) {
        Field field = field(column);
        if (field == null) {
            return 0;
        }
        Column part = field.column;
        int first = field.firstLeaf;
        for (int index : fieldPath) {
            if (index >= part.fields().size()) {
                return 0;
            }
            for (Column before : part.fields().subList(0, index)) {
                first += leafCount(before.type());
            }
            part = part.fields().get(index);
        }
        int end = fieldPath.isEmpty() ? field.endLeaf : first + leafCount(part.type());
        long sum = 0;
        for (int leaf = first; leaf < end; leaf++) {
            sum += measure.applyAsLong(leaf);
        }
        return sum;
    }

    static int leafCount(Type type) {
        if (type instanceof ArrayType array) {
            return leafCount(array.element());
        }
        if (type instanceof StructType struct) {
            return struct.fields().stream()
                    .mapToInt(field -> leafCount(field.type()))
                    .sum();
        }
        return type == ScalarType.INTERVAL ? 3 : 1;
    }
}
