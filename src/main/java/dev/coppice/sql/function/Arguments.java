package dev.coppice.sql.function;

import dev.coppice.type.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Arguments are one row's values for a Java body, with the types of the call. */
public record Arguments(List<Type> types, List<@Nullable Object> values, Type resultType) {

    public int size() {
        return values.size();
    }

    public Type type(int index) {
        return types.get(index);
    }

    public @Nullable Object value(int index) {
        return values.get(index);
    }

    /** An argument that is not NULL, in the Java form of its parameter. */
    public <J> J get(int index, Parameter<J> parameter) {
        return parameter.reader.apply(Objects.requireNonNull(values.get(index)));
    }

    public boolean hasNull() {
        for (Object value : values) {
            if (value == null) {
                return true;
            }
        }
        return false;
    }
}
