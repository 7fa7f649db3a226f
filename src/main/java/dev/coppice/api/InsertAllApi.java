package dev.coppice.api;

import com.google.common.io.CountingInputStream;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.stream.StreamingInserts;
import dev.coppice.format.read.BadRow;
import dev.coppice.metadata.RequestFields;
import dev.coppice.metadata.User;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

@RestController
final class InsertAllApi {
    /** A NUMERIC may come as a bare number, with more digits than a float keeps. A repeated key would lose a value. */
    private static final ObjectReader EXACT = Wire.JSON
            .reader()
            .with(
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                    DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

    private final StreamingInserts inserts;

    InsertAllApi(StreamingInserts inserts) {
        this.inserts = inserts;
    }

    @PostMapping(Wire.ROOT + "/datasets/{dataset}/tables/{table}/insertAll")
    ObjectNode insertAll(User user, TableId id, InputStream content) {
        CountingInputStream counted = new CountingInputStream(content);
        JsonNode body = EXACT.readTree(counted);
        RequestFields.check("InsertAllRequest", body);
        List<StreamingInserts.Row> rows = body.path("rows")
                .valueStream()
                .map(row -> new StreamingInserts.Row(Wire.text(row, "insertId"), row.path("json")))
                .toList();
        if (rows.isEmpty()) {
            throw CoppiceException.invalid("No rows present in the request.");
        }
        boolean skips = Wire.flag(body, "skipInvalidRows", false);
        Map<Integer, BadRow> invalid = inserts.insert(
                user,
                id,
                new StreamingInserts.Request(
                        rows, counted.getCount(), skips, Wire.flag(body, "ignoreUnknownValues", false)));
        ObjectNode reply = Wire.resource("tableDataInsertAllResponse");
        for (int index = 0; !invalid.isEmpty() && index < rows.size(); index++) {
            BadRow bad = invalid.get(index);
            if (bad != null || !skips) {
                reply.withArrayProperty("insertErrors")
                        .addObject()
                        .put("index", index)
                        .putArray("errors")
                        .addObject()
                        .put("reason", bad == null ? "stopped" : "invalid")
                        .put("location", bad == null ? "" : bad.column())
                        .put("message", bad == null ? "" : bad.problem());
            }
        }
        return reply;
    }
}
