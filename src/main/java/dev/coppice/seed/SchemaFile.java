package dev.coppice.seed;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Position;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.SchemaJson;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads a schema as {@code bq show --schema} writes it, a field at a time, so that a fault has a line. */
final class SchemaFile {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private SchemaFile() {}

    static Schema read(String text) {
        List<Column> columns = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(text)) {
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                throw notAnArray(parser);
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                Position start = positionOf(parser.currentTokenLocation());
                JsonNode field = parser.readValueAsTree();
                try {
                    Schema alone = SchemaJson.read(JSON.createArrayNode().add(field));
                    alone.checkStorable();
                    columns.addAll(alone.columns());
                } catch (CoppiceException e) {
                    throw e.at(start);
                }
            }
            if (parser.nextToken() != null) {
                throw notAnArray(parser);
            }
        } catch (JacksonException e) {
            CoppiceException fault = CoppiceException.invalid("Invalid JSON. " + e.getOriginalMessage());
            throw e.getLocation() == null ? fault : fault.at(positionOf(e.getLocation()));
        }
        return Schema.of(columns);
    }

    private static CoppiceException notAnArray(JsonParser parser) {
        return CoppiceException.invalid(
                        "A schema must be one array of fields, such as [{\"name\": \"id\", \"type\": \"INT64\"}]")
                .at(positionOf(parser.currentTokenLocation()));
    }

    private static Position positionOf(TokenStreamLocation location) {
        return new Position(Math.max(1, location.getLineNr()), Math.max(1, location.getColumnNr()));
    }
}
