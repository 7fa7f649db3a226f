package dev.coppice.sql.function.text;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.json.JsonEncoder;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.SqlLiterals;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call of FORMAT. */
final class Printf {
    static final Pattern SPECIFIER = Pattern.compile("%([-+ #0']*+)(\\*|\\d*+)(?:\\.(\\*|\\d*+))?(.?)", Pattern.DOTALL);
    private static final int MOST_WIDTH = 1 << 20;
    private static final int MOST_WIDTHS = 4 * MOST_WIDTH;

    private final Arguments arguments;
    private int used;
    private long written;
    private double widths;
    private boolean sawNull;

    private Printf(Arguments arguments) {
        this.arguments = arguments;
    }

    /** A NULL argument makes the result NULL, except under %t and %T. */
    static @Nullable String format(Arguments arguments) {
        if (!(arguments.value(0) instanceof String format)) {
            return null;
        }
        Printf call = new Printf(arguments);
        String text = SPECIFIER.matcher(format).replaceAll(found -> Matcher.quoteReplacement(call.expand(found)));
        if (call.used + 1 != arguments.size()) {
            throw CoppiceException.invalidQuery("Too " + (call.used < arguments.size() ? "many" : "few")
                    + " arguments to FORMAT for pattern " + SqlLiterals.string(format) + "; Expected " + (call.used + 1)
                    + "; Got " + arguments.size());
        }
        return call.sawNull ? null : text;
    }

    private String expand(MatchResult found) {
        if (found.group().equals("%%")) {
            return "%";
        }
        if (found.group(4).isEmpty() || !"dioxXfFeEgGstTpP".contains(found.group(4))) {
            throw CoppiceException.invalidQuery("Invalid format specifier character \"" + found.group(4)
                    + "\" in FORMAT string: " + arguments.value(0));
        }
        int width = count(found.group(2));
        int precision = found.group(3) == null ? -1 : count(found.group(3));
        Specifier specifier = new Specifier(
                found.group(1) + (width < 0 ? "-" : ""),
                Math.abs(width),
                precision,
                found.group(4).charAt(0));
        String text = ++used < arguments.size() ? convert(specifier, arguments.type(used), arguments.value(used)) : "";
        written += text.length();
        Strings.checkLength(written, "FORMAT");
        return text;
    }

    private int count(String text) {
        double count = text.isEmpty() || text.equals("*") ? 0 : Double.parseDouble(text);
        if (text.equals("*") && ++used < arguments.size()) {
            Object value = arguments.value(used);
            sawNull |= value == null;
            count = value == null ? 0 : (double) expect(value, Long.class, "INT64");
        }
        widths += Math.abs(count);
        if (Math.abs(count) > MOST_WIDTH || widths > MOST_WIDTHS) {
            throw CoppiceException.invalidQuery("Output string too long while evaluating FORMAT; limit " + MOST_WIDTH);
        }
        return (int) count;
    }

    private String convert(Specifier specifier, Type type, @Nullable Object value) {
        char conversion = specifier.conversion();
        if (conversion == 't' || conversion == 'T') {
            return specifier.text(conversion == 't' ? readable(type, value) : SqlLiterals.of(type, value));
        }
        if (value == null) {
            sawNull = true;
            return "";
        }
        return switch (conversion) {
            case 's' -> specifier.text(type == ScalarType.STRING ? (String) value : wrongType("STRING"));
            case 'p', 'P' ->
                specifier.text(
                        type == ScalarType.JSON ? JsonEncoder.text(type, value, conversion == 'P') : wrongType("JSON"));
            case 'd', 'i', 'o', 'x', 'X' -> specifier.integer(expect(value, Long.class, "INT64"));
            default ->
                value instanceof BigDecimal decimal
                        ? specifier.decimal(decimal.abs(), decimal.signum() < 0, RoundingMode.HALF_UP)
                        : specifier.floating(expect(value, Double.class, "one of NUMERIC, BIGNUMERIC, FLOAT64"));
        };
    }

    private <V> V expect(Object value, Class<V> valueClass, String expected) {
        if (!valueClass.isInstance(value)) {
            wrongType(expected);
        }
        return valueClass.cast(value);
    }

    private String wrongType(String expected) {
        throw CoppiceException.invalidQuery("Invalid type for argument " + (used + 1) + " to FORMAT; Expected "
                + expected + "; Got " + arguments.type(used).sql());
    }

    /** The form of %t: a literal with no quotes and no type. */
    private static String readable(Type type, @Nullable Object value) {
        if (value == null) {
            return "NULL";
        }
        if (type instanceof ArrayType array) {
            return Values.parts(value).stream()
                    .map(element -> readable(array.element(), element))
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        if (type instanceof StructType struct) {
            List<@Nullable Object> fields = Values.parts(value);
            return IntStream.range(0, fields.size())
                    .mapToObj(i -> readable(struct.typeAt(i), fields.get(i)))
                    .collect(Collectors.joining(", ", "(", ")"));
        }
        if (type == ScalarType.BYTES) {
            String literal = SqlLiterals.of(type, value);
            return literal.substring("b\"".length(), literal.length() - 1);
        }
        return value instanceof Double number && Double.isFinite(number)
                ? SqlLiterals.of(type, value)
                : ValueText.format(type, value);
    }
}
