package dev.coppice.api;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.history.JobId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.RequestFields;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.SchemaJson;
import dev.coppice.type.ScalarType;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The API's ways with JSON: 64-bit integers are strings, times are milliseconds, and names are references. */
final class Wire {
    static final String ROOT = "/bigquery/v2/projects/{project}";
    static final String CONTENT_TYPE = "application/json;charset=UTF-8";
    static final JsonMapper JSON = JsonMapper.builder()
            .disable(
                    StreamWriteFeature.AUTO_CLOSE_CONTENT,
                    StreamWriteFeature.AUTO_CLOSE_TARGET,
                    StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build();

    private Wire() {}

    static ObjectNode object() {
        return JSON.createObjectNode();
    }

    static ObjectNode resource(String kind) {
        return object().put("kind", "bigquery#" + kind);
    }

    static void send(JsonNode body, HttpServletResponse response) throws IOException {
        byte[] bytes = JSON.writeValueAsBytes(body);
        response.setContentType(CONTENT_TYPE);
        response.setContentLength(bytes.length);
        response.getOutputStream().write(bytes);
    }

    /** A resource after a PATCH: objects merge, null removes, and anything else replaces. */
    static ObjectNode patched(ObjectNode resource, JsonNode patch) {
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                resource.remove(name);
            } else {
                resource.set(
                        name,
                        value.isObject() && resource.get(name) instanceof ObjectNode inner
                                ? patched(inner, value)
                                : value);
            }
        });
        return resource;
    }

    static void checkEtag(@Nullable String ifMatch, JsonNode resource) {
        checkEtag(ifMatch, text(resource, "etag"));
    }

    static void checkEtag(@Nullable String ifMatch, String etag) {
        if (!Strings.isNullOrEmpty(ifMatch)
                && !ifMatch.equals("*")
                && !ifMatch.replace("\"", "").equals(etag)) {
            throw new CoppiceException(Reason.CONDITION_NOT_MET, "Precondition check failed.");
        }
    }

    /** Adds an etag that changes with any of the resource's fields. */
    static ObjectNode tagged(ObjectNode resource) {
        return resource.put(
                "etag",
                Hashing.murmur3_128().hashUnencodedChars(resource.toString()).toString());
    }

    static String number(long value) {
        return Long.toString(value);
    }

    static String millis(Instant time) {
        return number(time.toEpochMilli());
    }

    /** Empty where the field is missing or null. */
    static String text(JsonNode parent, String field) {
        return parent.hasNonNull(field) ? parent.get(field).asString() : "";
    }

    static String required(JsonNode parent, String field) {
        String text = text(parent, field);
        if (text.isEmpty()) {
            throw CoppiceException.invalid("Required parameter is missing: " + field);
        }
        return text;
    }

    static Optional<Long> int64(JsonNode parent, String field) {
        String text = text(parent, field);
        return text.isEmpty()
                ? Optional.empty()
                : Optional.of(Optional.ofNullable(Longs.tryParse(text)).orElseThrow(() -> invalidValue(field, text)));
    }

    static Optional<Duration> duration(JsonNode parent, String field) {
        return int64(parent, field).filter(millis -> millis > 0).map(Duration::ofMillis);
    }

    static Optional<Instant> timestamp(JsonNode parent, String field) {
        return Optional.of(text(parent, field)).filter(text -> !text.isEmpty()).map(text ->
                (Instant) ScalarType.TIMESTAMP.parse(text));
    }

    static boolean flag(JsonNode parent, String field, boolean otherwise) {
        String text = text(parent, field);
        return switch (Names.fold(text)) {
            case "" -> otherwise;
            case "true" -> true;
            case "false" -> false;
            default -> throw invalidValue(field, text);
        };
    }

    static <E extends Enum<E>> E choice(JsonNode parent, String field, E otherwise) {
        return choice(field, text(parent, field), otherwise);
    }

    static <E extends Enum<E>> E choice(String field, String text, E otherwise) {
        return text.isEmpty() || RequestFields.isUnspecified(text)
                ? otherwise
                : choice(otherwise.getDeclaringClass(), field, text);
    }

    static <E extends Enum<E>> E choice(Class<E> type, String field, String text) {
        return Arrays.stream(type.getEnumConstants())
                .filter(each -> each.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> invalidValue(field, text));
    }

    static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }

    static CoppiceException invalidValue(String field, String text) {
        return CoppiceException.invalid("Invalid value for " + field + ": " + text + " is not a valid value");
    }

    static ObjectNode reference(DatasetId id) {
        return object().put("projectId", id.project()).put("datasetId", id.dataset());
    }

    static ObjectNode reference(TableId id) {
        return reference(id.datasetId()).put("tableId", id.table());
    }

    static ObjectNode reference(RoutineId id) {
        return reference(id.datasetId()).put("routineId", id.routine());
    }

    static ObjectNode reference(JobId id) {
        return object().put("projectId", id.project().project())
                .put("jobId", id.id())
                .put("location", Dataset.DEFAULT_LOCATION);
    }

    static DatasetId datasetId(JsonNode reference, ProjectId otherwise) {
        String project = text(reference, "projectId");
        return new DatasetId(project.isEmpty() ? otherwise.project() : project, required(reference, "datasetId"));
    }

    static TableId tableId(JsonNode reference, ProjectId otherwise) {
        return datasetId(reference, otherwise).table(required(reference, "tableId"));
    }

    /** For a resource whose reference says again where the path puts it. */
    static void checkInside(DatasetId dataset, JsonNode reference) {
        reference(dataset).forEachEntry((field, inPath) -> {
            String given = text(reference, field);
            if (!given.isEmpty() && !given.equals(inPath.asString())) {
                throw CoppiceException.invalid(
                        "The " + field + " is " + given + " in the body, but " + inPath.asString() + " in the path");
            }
        });
    }

    static ObjectNode schema(Schema schema) {
        return object().set("fields", SchemaJson.write(schema.columns()));
    }
}
