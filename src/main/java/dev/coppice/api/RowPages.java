package dev.coppice.api;

import dev.coppice.execution.result.Listings;
import dev.coppice.execution.result.TableRows;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import dev.coppice.type.Values;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StreamUtils;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.io.SerializedString;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Replies that carry a page of rows, written straight from the engine's batches in the API's f/v encoding. */
final class RowPages {
    private static final int MAX_ROWS = 100_000;

    /** Of a result that needs more pages anyway. Clients that turn to the Storage API parse the first, and throw it away. */
    private static final int FIRST_ROWS = 1000;

    private static final Pattern TOKEN = Pattern.compile("(\\d{1,18})-?(\\p{XDigit}*)");
    private static final SerializedString VALUE = new SerializedString("v");

    private final TimestampFormat timestamps;
    private final JsonGenerator json;

    /**
     * Which rows a client wants, and how.
     *
     * @param version of the table that its earlier pages came from, or empty
     * @param maxRows null for the first page of a query that names no number
     */
    record Request(long start, String version, @Nullable Long maxRows, TimestampFormat timestamps) {

        static Request of(JsonNode body) {
            return new Request(
                    0, "", Wire.int64(body, "maxResults").orElse(null), TimestampFormat.of(body.path("formatOptions")));
        }

        static Request of(Map<String, String> query) {
            ObjectNode fields = Wire.object();
            query.forEach((name, value) -> fields.put(name.replace("formatOptions.", ""), value));
            String token = Wire.text(fields, "pageToken");
            Matcher parts = TOKEN.matcher(token);
            if (!parts.matches() && !token.isEmpty()) {
                throw Wire.invalidValue("pageToken", token);
            }
            return new Request(
                    token.isEmpty() ? Wire.int64(fields, "startIndex").orElse(0L) : Long.parseLong(parts.group(1)),
                    token.isEmpty() ? "" : parts.group(2),
                    Wire.int64(fields, "maxResults").orElse((long) MAX_ROWS),
                    TimestampFormat.of(fields));
        }

        long limit(long totalRows) {
            return Math.min(MAX_ROWS, maxRows != null ? maxRows : totalRows > MAX_ROWS ? FIRST_ROWS : totalRows);
        }
    }

    private RowPages(TimestampFormat timestamps, JsonGenerator json) {
        this.timestamps = timestamps;
        this.json = json;
    }

    /** Sends the head's fields, then the count, the rows and the next page's token. */
    static void send(ObjectNode head, Listings.Page listed, Request request, HttpServletResponse response)
            throws IOException {
        TableRows rows = listed.rows();
        long limit = request.limit(rows.count());
        try (PageBody body = new PageBody(response, Math.min(limit, rows.count() - request.start))) {
            // Closing it after a failure would complete the JSON, and a short reply would look whole.
            JsonGenerator json = Wire.JSON.createGenerator(StreamUtils.nonClosing(body));
            json.writeStartObject();
            head.properties().forEach(field -> json.writeName(field.getKey()).writeTree(field.getValue()));
            json.writeStringProperty("totalRows", Wire.number(rows.count()));
            long next = request.start;
            try (RowStream page = rows.read(request.start, limit)) {
                next += new RowPages(request.timestamps, json)
                        .write(page, rows.schema().types(), body);
            }
            if (next < rows.count()) {
                String version = listed.keep();
                json.writeStringProperty("pageToken", version.isEmpty() ? Wire.number(next) : next + "-" + version);
            }
            json.writeEndObject();
            json.close();
            body.finish();
        }
    }

    private long write(RowStream page, List<Type> types, PageBody body) {
        long written = 0;
        for (Batch batch = page.next(); batch != null; batch = body.isFull() ? null : page.next()) {
            for (int row = 0; row < batch.size() && (written == 0 || !body.isFull()); row++) {
                if (written++ == 0) {
                    json.writeArrayPropertyStart("rows");
                }
                writeRow(batch, row, types);
            }
        }
        if (written > 0) {
            json.writeEndArray();
        }
        return written;
    }

    private void writeRow(Batch batch, int row, List<Type> types) {
        json.writeStartObject().writeArrayPropertyStart("f");
        for (int column = 0; column < types.size(); column++) {
            Vector vector = batch.columns().get(column);
            json.writeStartObject().writeName(VALUE);
            if (vector instanceof Vector.Binaries text && text.type() != ScalarType.BYTES && !text.isNull(row)) {
                json.writeUTF8String(text.data(), text.offsets()[row], text.length(row));
            } else if (vector instanceof Vector.Longs numbers && isSentAsItIs(numbers.type()) && !numbers.isNull(row)) {
                json.writeString(Long.toString(numbers.values()[row]));
            } else {
                writeValue(types.get(column), vector.get(row));
            }
            json.writeEndObject();
        }
        json.writeEndArray().writeEndObject();
    }

    private boolean isSentAsItIs(ScalarType type) {
        return type == ScalarType.INT64 || (type == ScalarType.TIMESTAMP && timestamps == TimestampFormat.INT64);
    }

    private void writeValue(Type type, @Nullable Object value) {
        if (type instanceof ArrayType array) {
            writeCells(value == null ? List.of() : Values.parts(value), index -> array.element());
        } else if (value == null) {
            json.writeNull();
        } else if (type instanceof StructType struct) {
            json.writeStartObject().writeName("f");
            writeCells(Values.parts(value), struct::typeAt);
            json.writeEndObject();
        } else {
            json.writeString(
                    value instanceof Instant instant ? timestamps.format(instant) : ValueText.display(type, value));
        }
    }

    private void writeCells(List<@Nullable Object> values, IntFunction<Type> types) {
        json.writeStartArray();
        for (int i = 0; i < values.size(); i++) {
            json.writeStartObject().writeName(VALUE);
            writeValue(types.apply(i), values.get(i));
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
