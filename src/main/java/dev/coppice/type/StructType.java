package dev.coppice.type;

import dev.coppice.common.Names;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A struct type holds one value for each of its fields, which go by their place. */
public record StructType(List<Field> fields) implements Type {

    /** A field with no name has the empty one. Names need not be distinct. */
    public record Field(String name, Type type) implements Serializable {}

    public StructType {
        fields = List.copyOf(fields);
    }

    public static StructType of(Field... fields) {
        return new StructType(List.of(fields));
    }

    public Type typeAt(int index) {
        return fields.get(index).type();
    }

    @Override
    public long logicalBytes(@Nullable Object value, List<Integer> fieldPath) {
        if (value == null || fieldPath.isEmpty()) {
            return 0;
        }
        int field = fieldPath.get(0);
        return typeAt(field).logicalBytes(Values.parts(value).get(field), fieldPath.subList(1, fieldPath.size()));
    }

    @Override
    public String sql() {
        return fields.stream()
                .map(field -> (field.name.isEmpty() ? "" : Names.quoteIfNeeded(field.name) + " ") + field.type.sql())
                .collect(Collectors.joining(", ", "STRUCT<", ">"));
    }

    @Override
    public boolean isEquivalentTo(Type other) {
        return other instanceof StructType struct
                && struct.fields.size() == fields.size()
                && IntStream.range(0, fields.size()).allMatch(i -> typeAt(i).isEquivalentTo(struct.typeAt(i)));
    }

    @Override
    public String toString() {
        return sql();
    }
}
