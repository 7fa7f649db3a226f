package dev.coppice.format.json;

import dev.coppice.bucket.SourceFile;
import dev.coppice.format.read.BadRow;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.TextBlocks;
import dev.coppice.format.read.TextRecords;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.util.JsonRecyclerPools;

/** Splits a file of JSON lines, passing over the empty ones. */
final class JsonLines implements TextRecords<JsonBlock> {
    /** Python writes NaN and Infinity without quotes. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.INTERN_PROPERTY_NAMES)
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .build();

    private final TextBlocks blocks;

    /** @param text all that its parser reads */
    record Line(long number, String text) {

        /** Hands the reader a parser at the start of the line's object, to leave at its end. */
        void read(Consumer<JsonParser> reader) {
            try (JsonParser parser = parserOf(text)) {
                JsonToken first = parser.nextToken();
                if (first != JsonToken.START_OBJECT) {
                    throw malformed(
                            first == JsonToken.START_ARRAY
                                    ? "Start of array encountered without start of object."
                                    : "No object found.");
                }
                reader.accept(parser);
                if (parser.nextToken() != null) {
                    throw malformed("More follows the object.");
                }
            } catch (StreamConstraintsException e) {
                throw new BadRow(number, "The JSON is nested too deeply, or has a number or a key that is too long.");
            } catch (JacksonException e) {
                int place = e.getLocation() == null
                        ? 0
                        : (int) Math.min(e.getLocation().getCharOffset(), text.length());
                throw malformed("JSON parsing error near character " + (place + 1) + ", in "
                        + ReadAttempt.quote(text.substring(Math.max(0, place - 20))) + ".");
            }
        }

        private BadRow malformed(String problem) {
            return new BadRow(number, problem + " Each line must be one whole JSON object.");
        }
    }

    /** @param columns how many values a row may come to, however short its line is */
    JsonLines(SourceFile file, ReadAttempt reading, int columns) {
        this.blocks = new TextBlocks(file, reading, TextBlocks.Quoting.NONE, columns);
    }

    static JsonParser parserOf(String text) {
        return JSON.createParser(ObjectReadContext.empty(), text);
    }

    @Override
    public @Nullable Chunk<JsonBlock> nextChunk() {
        TextBlocks.Block block = blocks.next();
        return block == null ? null : new Chunk<>(block.rows(), new JsonBlock(block)::forEachLine);
    }

    @Override
    public void close() {
        blocks.close();
    }
}
