package dev.coppice.format.json;

import dev.coppice.bucket.SourceFile;
import dev.coppice.format.read.BadRow;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.TextBlocks;
import dev.coppice.format.read.TextRecords;
import java.util.function.Consumer;
import java.util.function.Function;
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
final class JsonLines implements TextRecords<JsonLines.Line> {
    /** Python writes NaN and Infinity without quotes. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.INTERN_PROPERTY_NAMES)
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .build();

    private final TextBlocks blocks;

    record Line(long number, String text) {

        /** Hands the reader a parser at the start of the line's object, to leave at its end. */
        <T> T read(Function<JsonParser, T> reader) {
            try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
                JsonToken first = parser.nextToken();
                if (first != JsonToken.START_OBJECT) {
                    throw malformed(
                            first == JsonToken.START_ARRAY
                                    ? "Start of array encountered without start of object."
                                    : "No object found.");
                }
                T result = reader.apply(parser);
                if (parser.nextToken() != null) {
                    throw malformed("More follows the object.");
                }
                return result;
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

    @Override
    public @Nullable Chunk<Line> nextChunk() {
        TextBlocks.Block block = blocks.next();
        return block == null ? null : new Chunk<>(block.rows(), action -> split(block, action));
    }

    private static void split(TextBlocks.Block block, Consumer<Line> action) {
        long number = block.firstLine();
        for (String text : block.text().lines().toList()) {
            if (!text.isBlank()) {
                action.accept(new Line(number, text));
            }
            number++;
        }
    }

    @Override
    public void close() {
        blocks.close();
    }
}
