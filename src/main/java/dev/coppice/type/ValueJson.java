package dev.coppice.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * These methods write values as JSON, the way that BigQuery exports them: INT64 and decimals are strings, so that no
 * reader rounds them.
 */
public final class ValueJson {
    private ValueJson() {}

    public static String of(Type type, @Nullable Object value) {
        StringBuilder out = new StringBuilder();
        write(type, value, out);
        return out.toString();
    }

    private static void write(Type type, @Nullable Object value, StringBuilder out) {
        if (type instanceof ArrayType array) {
            List<@Nullable Object> elements = value == null ? List.of() : Values.parts(value);
            out.append('[');
            for (int i = 0; i < elements.size(); i++) {
                write(array.element(), elements.get(i), out.append(i == 0 ? "" : ","));
            }
            out.append(']');
        } else if (value == null) {
            out.append("null");
        } else if (type instanceof StructType struct) {
            writeStruct(struct, Values.parts(value), out);
        } else if (type == ScalarType.BOOL
                || type == ScalarType.JSON
                || (value instanceof Double number && Double.isFinite(number))) {
            out.append(ValueText.display(type, value));
        } else {
            JsonText.quote(ValueText.display(type, value), out);
        }
    }

    private static void writeStruct(StructType struct, List<@Nullable Object> values, StringBuilder out) {
        out.append('{');
        int start = out.length();
        for (int i = 0; i < values.size(); i++) {
            // In a JSON field, null would be JSON's own.
            if (values.get(i) == null && struct.typeAt(i) == ScalarType.JSON) {
                continue;
            }
            String name = struct.fields().get(i).name();
            JsonText.quote(name.isEmpty() ? "_field_" + (i + 1) : name, out.append(out.length() == start ? "" : ","));
            write(struct.typeAt(i), values.get(i), out.append(':'));
        }
        out.append('}');
    }
}
