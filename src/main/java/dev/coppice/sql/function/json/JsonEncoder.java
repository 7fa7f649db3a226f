package dev.coppice.sql.function.json;

import dev.coppice.type.ArrayType;
import dev.coppice.type.FloatText;
import dev.coppice.type.Interval;
import dev.coppice.type.IntervalText;
import dev.coppice.type.JsonText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A JSON encoder writes SQL's values in the JSON encoding of TO_JSON and TO_JSON_STRING, which is not that of exported
 * files.
 */
public final class JsonEncoder {
    private static final BigDecimal LARGEST_EXACT_INTEGER = BigDecimal.valueOf(1L << 53);

    private final StringBuilder out = new StringBuilder();
    private final Predicate<BigDecimal> isQuoted;
    private final DoubleFunction<String> floatText;

    private JsonEncoder(Predicate<BigDecimal> isQuoted, DoubleFunction<String> floatText) {
        this.isQuoted = isQuoted;
        this.floatText = floatText;
    }

    /** Fields stay in order, and a number is a string unless it is an integer that any reader holds exactly. */
    public static String text(Type type, @Nullable Object value, boolean pretty) {
        String compact = new JsonEncoder(
                        number -> number.stripTrailingZeros().scale() > 0 || isWide(number), FloatText::format)
                .write(type, value)
                .toString()
                .replace("\u2028", "\\u2028")
                .replace("\u2029", "\\u2029");
        return pretty ? indent(compact) : compact;
    }

    static JsonNode tree(Type type, @Nullable Object value, boolean quoteWideNumbers) {
        return JsonText.parse(
                new JsonEncoder(number -> quoteWideNumbers && isWide(number), FloatText::display)
                        .write(type, value)
                        .toString(),
                JsonText.WideNumbers.ROUND);
    }

    private static boolean isWide(BigDecimal number) {
        return number.abs().compareTo(LARGEST_EXACT_INTEGER) > 0
                || FloatText.shortestDecimal(number.doubleValue()).compareTo(number) != 0;
    }

    private StringBuilder write(Type type, @Nullable Object value) {
        if (value == null) {
            return out.append("null");
        }
        if (type instanceof ScalarType scalar) {
            return scalar(scalar, value);
        }
        List<@Nullable Object> parts = Values.parts(value);
        out.append(type instanceof ArrayType ? '[' : '{');
        for (int i = 0; i < parts.size(); i++) {
            out.append(i == 0 ? "" : ",");
            if (type instanceof StructType struct) {
                quote(struct.fields().get(i).name()).append(':');
                write(struct.typeAt(i), parts.get(i));
            } else {
                write(((ArrayType) type).element(), parts.get(i));
            }
        }
        return out.append(type instanceof ArrayType ? ']' : '}');
    }

    private StringBuilder scalar(ScalarType type, Object value) {
        String text = ValueText.format(type, value);
        return switch (type) {
            case BOOL, JSON -> out.append(text);
            case INT64, NUMERIC, BIGNUMERIC -> isQuoted.test(new BigDecimal(text)) ? quote(text) : out.append(text);
            case FLOAT64 ->
                Double.isFinite((Double) value) ? out.append(floatText.apply((Double) value)) : quote(value.toString());
            case DATETIME -> quote(text.replace(' ', 'T'));
            case TIMESTAMP -> quote(text.replace(' ', 'T').replace("+00", "Z"));
            case INTERVAL -> quote(IntervalText.iso((Interval) value));
            case STRING, BYTES, DATE, TIME -> quote(text);
        };
    }

    private StringBuilder quote(String text) {
        JsonText.quote(text, out);
        return out;
    }

    /** Puts each member of compact JSON on a line of its own. */
    private static String indent(String json) {
        StringBuilder lines = new StringBuilder();
        int depth = 0;
        boolean inString = false;
        for (int i = 0; i < json.length(); i++) {
            char c = json.charAt(i);
            if (c == '\\' || (!inString && (json.startsWith("[]", i) || json.startsWith("{}", i)))) {
                lines.append(c).append(json.charAt(++i));
            } else if (inString || c == '"') {
                inString ^= c == '"';
                lines.append(c);
            } else {
                switch (c) {
                    case '[', '{' -> lines.append(c).append('\n').append("  ".repeat(++depth));
                    case ']', '}' ->
                        lines.append('\n').append("  ".repeat(--depth)).append(c);
                    case ',' -> lines.append(",\n").append("  ".repeat(depth));
                    case ':' -> lines.append(": ");
                    default -> lines.append(c);
                }
            }
        }
        return lines.toString();
    }
}
