package dev.coppice.type;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** These methods write values as GoogleSQL text, in the form of {@code FORMAT('%T')}. */
public final class SqlLiterals {
    private SqlLiterals() {}

    public static String of(Type type, @Nullable Object value) {
        if (value == null) {
            return "NULL";
        }
        if (type instanceof ArrayType array) {
            return Values.parts(value).stream()
                    .map(element -> of(array.element(), element))
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        if (type instanceof StructType struct) {
            List<@Nullable Object> fields = Values.parts(value);
            return IntStream.range(0, fields.size())
                    .mapToObj(i -> of(struct.typeAt(i), fields.get(i)))
                    .collect(Collectors.joining(", ", fields.size() < 2 ? "STRUCT(" : "(", ")"));
        }
        return scalar((ScalarType) type, value);
    }

    private static String scalar(ScalarType type, Object value) {
        String text = type == ScalarType.BYTES ? "" : ValueText.format(type, value);
        return switch (type) {
            case BOOL, INT64 -> text;
            case FLOAT64 ->
                Double.isFinite((Double) value) ? FloatText.withPoint(text) : "CAST(\"" + text + "\" AS FLOAT64)";
            case STRING -> string(text);
            case BYTES -> bytes((Bytes) value);
            case INTERVAL -> "INTERVAL \"" + text + "\" YEAR TO SECOND";
            case NUMERIC, BIGNUMERIC, DATE, TIME, DATETIME, TIMESTAMP, JSON -> type + " " + string(text);
        };
    }

    public static String string(String text) {
        return quoted(text, false);
    }

    private static String bytes(Bytes bytes) {
        return "b" + quoted(new String(bytes.array(), StandardCharsets.ISO_8859_1), true);
    }

    private static String quoted(String text, boolean bytes) {
        char quote = text.contains("\"") && !text.contains("'") ? '\'' : '"';
        StringBuilder out = new StringBuilder().append(quote);
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int escape = "\n\r\t".indexOf(c);
            if (escape >= 0 && !bytes) {
                out.append('\\').append("nrt".charAt(escape));
            } else if (c < ' ' || c == 0x7f || (bytes && c > '~')) {
                out.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
            } else {
                out.append(c == quote || c == '\\' ? "\\" : "").append(c);
            }
        }
        return out.append(quote).toString();
    }
}
