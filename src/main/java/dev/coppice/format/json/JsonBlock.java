package dev.coppice.format.json;

import dev.coppice.common.CoppiceException;
import dev.coppice.format.json.JsonLines.Line;
import dev.coppice.format.read.BadRow;
import dev.coppice.format.read.TextBlocks;
import dev.coppice.type.CanonicalJson;
import dev.coppice.vector.VectorBuilder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Steps through the lines of a block that are not empty. They share one parser, since starting one costs as much as a short
 * line does. From the first line that is amiss, each gets its own, which tells what is wrong with that line alone.
 */
final class JsonBlock {
    private final String text;
    private final CanonicalJson canonical = new CanonicalJson();
    private boolean sharing;
    private @Nullable JsonParser shared;
    private long number;
    private int start;
    private int end;

    JsonBlock(TextBlocks.Block block) {
        this.text = block.text();
        this.number = block.firstLine();
        this.sharing = block.rows() > 1;
    }

    void forEachLine(Consumer<JsonBlock> action) {
        try {
            for (int feed = -1, carriageReturn = -1; start < text.length(); number++) {
                feed = feed < start ? next('\n') : feed;
                carriageReturn = carriageReturn < start ? next('\r') : carriageReturn;
                end = Math.min(feed, carriageReturn);
                if (text.charAt(start) == '{' || !line().text().isBlank()) {
                    action.accept(this);
                }
                start = (feed == end + 1 ? feed : end) + 1;
            }
        } finally {
            if (shared != null) {
                shared.close();
            }
        }
    }

    private int next(char character) {
        int place = text.indexOf(character, start);
        return place < 0 ? text.length() : place;
    }

    Line line() {
        return new Line(number, text.substring(start, end));
    }

    /**
     * Whether the line was read into this row with nothing amiss. If not, the row must be dropped, and the {@link #line}
     * read by itself.
     */
    boolean tryReading(JsonField fields, boolean ignoreUnknown, VectorBuilder[] vectors, int row) {
        sharing = sharing && readsWell(fields, ignoreUnknown, vectors, row);
        return sharing;
    }

    private boolean readsWell(JsonField fields, boolean ignoreUnknown, VectorBuilder[] vectors, int row) {
        JsonParser parser = shared == null ? JsonLines.parserOf(text) : shared;
        shared = parser;
        try {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            fields.readObject(
                    new JsonField.Source(parser, new Line(number, text), ignoreUnknown, canonical), vectors, row);
        } catch (JacksonException | BadRow | CoppiceException amiss) {
            return false;
        }
        int at = (int) parser.currentLocation().getCharOffset();
        while (at < end && (text.charAt(at) == ' ' || text.charAt(at) == '\t')) {
            at++;
        }
        return at == end;
    }
}
