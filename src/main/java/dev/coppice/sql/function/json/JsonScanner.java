package dev.coppice.sql.function.json;

import dev.coppice.sql.function.json.JsonPath.Step;
import dev.coppice.type.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/**
 * Takes one part out of JSON text without building a tree. The part keeps the order of its keys and the spelling of its
 * numbers, so that of canonical text is canonical. Text that is malformed before the part's end gives NULL.
 */
final class JsonScanner {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .build();

    private JsonScanner() {}

    /** Applies the reader to the value at the path, if there is one. */
    static @Nullable Object at(String json, List<Step> path, Function<JsonParser, @Nullable Object> reader) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), json)) {
            boolean found = parser.nextToken() != null;
            for (int i = 0; i < path.size() && found; i++) {
                found = enter(parser, path.get(i));
            }
            return found ? reader.apply(parser) : null;
        } catch (JacksonException malformed) {
            return null;
        }
    }

    private static boolean enter(JsonParser parser, Step step) {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                parser.nextToken();
                if (key.equals(step.key())) {
                    return true;
                }
                parser.skipChildren();
            }
        } else if (parser.currentToken() == JsonToken.START_ARRAY) {
            for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
                if (index == step.index()) {
                    return true;
                }
                parser.skipChildren();
            }
        }
        return false;
    }

    /** A string's content, or a number's or a boolean's text. */
    static @Nullable String scalar(JsonParser parser) {
        JsonToken token = parser.currentToken();
        return token.isScalarValue() && token != JsonToken.VALUE_NULL ? parser.getString() : null;
    }

    /** The value as JSON with no spaces. */
    static String text(JsonParser parser) {
        StringBuilder out = new StringBuilder();
        int depth = 0;
        boolean needsComma = false;
        for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
            out.append(needsComma && !token.isStructEnd() ? "," : "");
            if (token == JsonToken.VALUE_STRING || token == JsonToken.PROPERTY_NAME) {
                JsonText.quote(parser.getString(), out);
            } else {
                out.append(parser.getString());
            }
            out.append(token == JsonToken.PROPERTY_NAME ? ":" : "");
            needsComma = token.isScalarValue() || token.isStructEnd();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (depth == 0) {
                return out.toString();
            }
        }
    }

    /** An array's elements, as JSON or as scalars. It is NULL for anything else, and for scalars that are none. */
    static @Nullable List<@Nullable String> elements(JsonParser parser, boolean scalars) {
        if (parser.currentToken() != JsonToken.START_ARRAY) {
            return null;
        }
        List<@Nullable String> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (scalars && parser.currentToken().isStructStart()) {
                return null;
            }
            elements.add(scalars ? scalar(parser) : text(parser));
        }
        return elements;
    }
}
