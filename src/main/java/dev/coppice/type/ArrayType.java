package dev.coppice.type;

import dev.coppice.common.CoppiceException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array type holds any number of values of one type, in order. */
public record ArrayType(Type element) implements Type {
    /** A query may work with NULL elements, but neither a result nor a table can hold one. */
    public static CoppiceException nullElement(String field) {
        return CoppiceException.invalidQuery("Array cannot have a null element; error in writing field " + field);
    }

    @Override
    public long logicalBytes(@Nullable Object value, List<Integer> fieldPath) {
        return value == null
                ? 0
                : Values.parts(value).stream()
                        .mapToLong(each -> element.logicalBytes(each, fieldPath))
                        .sum();
    }

    @Override
    public String sql() {
        return "ARRAY<" + element.sql() + ">";
    }

    @Override
    public boolean isEquivalentTo(Type other) {
        return other instanceof ArrayType array && element.isEquivalentTo(array.element);
    }

    @Override
    public String toString() {
        return sql();
    }
}
