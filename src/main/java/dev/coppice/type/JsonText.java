package dev.coppice.type;

import dev.coppice.common.CoppiceException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * These methods write and read JSON values as BigQuery keeps them. A number is a 64-bit integer, signed or not, or a
 * FLOAT64; of two equal keys the first counts; and the canonical text has no spaces and its keys in order.
 */
public final class JsonText {
    public static final int MAX_DEPTH = 500;

    /** A FLOAT64 gives back any decimal of this many digits. */
    private static final int EXACT_DIGITS = 15;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH + 1)
                    .build())
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .build();
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** What becomes of a number that neither an integer nor a FLOAT64 can hold exactly. */
    public enum WideNumbers {
        EXACT,
        ROUND
    }

    private JsonText() {}

    public static String canonical(String text) {
        CanonicalJson canonical = new CanonicalJson();
        return whole(text, parser -> {
            canonical.read(parser);
            return new String(canonical.text(), 0, canonical.length());
        });
    }

    public static JsonNode parse(String text) {
        return parse(text, WideNumbers.EXACT);
    }

    public static JsonNode parse(String text, WideNumbers wideNumbers) {
        return whole(text, parser -> read(parser, wideNumbers, 0));
    }

    /** What the reader makes of the one value in the text. */
    private static <T> T whole(String text, Function<JsonParser, T> reader) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            if (parser.nextToken() == null) {
                throw invalid("unexpected end of input");
            }
            T value = reader.apply(parser);
            if (parser.nextToken() != null) {
                throw invalid("expected end of input");
            }
            return value;
        } catch (JacksonException e) {
            throw invalid(
                    e.getLocation() == null
                            ? "a number or a key is too long"
                            : "unexpected text near character "
                                    + (e.getLocation().getCharOffset() + 1));
        }
    }

    private static JsonNode read(JsonParser parser, WideNumbers wideNumbers, int depth) {
        JsonToken token = parser.currentToken();
        if (token.isStructStart()) {
            checkDepth(depth);
        }
        return switch (token) {
            case START_OBJECT -> {
                ObjectNode object = NODES.objectNode();
                for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                    parser.nextToken();
                    object.putIfAbsent(key, read(parser, wideNumbers, depth + 1));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = NODES.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(read(parser, wideNumbers, depth + 1));
                }
                yield array;
            }
            case VALUE_STRING -> NODES.stringNode(parser.getString());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser, wideNumbers);
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(token == JsonToken.VALUE_TRUE);
            default -> NODES.nullNode();
        };
    }

    static JsonNode number(JsonParser parser, WideNumbers wideNumbers) {
        if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
            if (parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
                return NODES.numberNode(parser.getLongValue());
            }
            BigInteger wide = parser.getBigIntegerValue();
            if (wide.signum() > 0 && wide.bitLength() <= Long.SIZE) {
                return NODES.numberNode(wide);
            }
        }
        String text = parser.getString();
        double value = FloatText.parse(text);
        if (Double.isInfinite(value)) {
            throw invalid("number overflow parsing '" + text + "'");
        }
        if (wideNumbers == WideNumbers.EXACT && !isExact(text, value)) {
            throw CoppiceException.invalidQuery(
                    "Invalid input: Input number: " + text + " cannot round-trip through string representation");
        }
        return NODES.numberNode(value);
    }

    private static boolean isExact(String text, double value) {
        if (text.length() <= EXACT_DIGITS && text.indexOf('e') < 0 && text.indexOf('E') < 0) {
            return true;
        }
        try {
            return new BigDecimal(text).compareTo(FloatText.shortestDecimal(value)) == 0;
        } catch (NumberFormatException exponentOverflow) {
            return false;
        }
    }

    static void checkDepth(int depth) {
        if (depth >= MAX_DEPTH) {
            throw CoppiceException.invalidQuery("Max nesting of " + MAX_DEPTH + " has been exceeded in a JSON value");
        }
    }

    private static CoppiceException invalid(String cause) {
        return CoppiceException.invalidQuery("Invalid input: syntax error while parsing value - " + cause);
    }

    /** The canonical text. */
    public static String format(JsonNode value) {
        StringBuilder out = new StringBuilder();
        write(value, out, 0);
        return out.toString();
    }

    private static void write(JsonNode value, StringBuilder out, int depth) {
        if (value.isContainer()) {
            checkDepth(depth);
        }
        if (value.isObject()) {
            writeObject(value, out, depth);
        } else if (value.isArray()) {
            out.append('[');
            for (int i = 0; i < value.size(); i++) {
                write(value.get(i), out.append(i == 0 ? "" : ","), depth + 1);
            }
            out.append(']');
        } else if (value.isString()) {
            quote(value.stringValue(), out);
        } else if (value.isFloatingPointNumber()) {
            out.append(FloatText.display(value.doubleValue()));
        } else {
            out.append(value.isNull() ? "null" : value.asString());
        }
    }

    private static void writeObject(JsonNode object, StringBuilder out, int depth) {
        List<Map.Entry<String, JsonNode>> members = new ArrayList<>(object.properties());
        members.sort((left, right) -> Values.compare(ScalarType.STRING, left.getKey(), right.getKey()));
        out.append('{');
        for (int i = 0; i < members.size(); i++) {
            quote(members.get(i).getKey(), out.append(i == 0 ? "" : ","));
            write(members.get(i).getValue(), out.append(':'), depth + 1);
        }
        out.append('}');
    }

    /** Appends the text as a JSON string. */
    public static void quote(String text, StringBuilder out) {
        out.append('"');
        int plain = 0;
        while (plain < text.length() && !needsEscape(text.charAt(plain))) {
            plain++;
        }
        out.append(plain == text.length() ? text : text.substring(0, plain));
        for (int i = plain; i < text.length(); i++) {
            char c = text.charAt(i);
            int escape = !needsEscape(c) ? -1 : "\"\\\b\f\n\r\t".indexOf(c);
            if (escape >= 0) {
                out.append('\\').append("\"\\bfnrt".charAt(escape));
            } else if (c < ' ') {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }

    private static boolean needsEscape(char c) {
        return c < ' ' || c == '"' || c == '\\';
    }
}
