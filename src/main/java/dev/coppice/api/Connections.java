package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.history.Effect;
import dev.coppice.history.JobRecord;
import dev.coppice.session.ConnectionProperties;
import dev.coppice.session.QueryLabel;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sessions and connection properties on the wire. */
final class Connections {
    private static final Set<String> VARIABLES = Set.of("dataset_project_id", "time_zone", QueryLabel.NAME);

    private Connections() {}

    /** From a query's or a load's configuration. As in BigQuery, a property that means nothing is ignored. */
    static ConnectionProperties read(JsonNode configuration) {
        Map<String, String> properties = new TreeMap<>();
        for (JsonNode property : configuration.path("connectionProperties")) {
            String key = Wire.required(property, "key");
            if (properties.put(key, Wire.text(property, "value")) != null) {
                throw CoppiceException.invalid("The connection property " + key + " is given more than once");
            }
        }
        if (properties.containsKey("service_account")) {
            throw CoppiceException.notSupported("The connection property service_account");
        }
        properties.values().removeIf(String::isEmpty);
        String sessionId = properties.get("session_id");
        properties.keySet().retainAll(VARIABLES);
        return new ConnectionProperties(Wire.flag(configuration, "createSession", false), sessionId, properties);
    }

    static void putSessionInfo(@Nullable String sessionId, ObjectNode holder) {
        if (sessionId != null) {
            holder.putObject("sessionInfo").put("sessionId", sessionId);
        }
    }

    /** Gives a destination in {@code _SESSION} its own name, by which it can be read from outside the session. */
    static void resolveDestination(JobRecord job, ObjectNode configuration) {
        Effect effect = job.report().effect();
        if (configuration.hasNonNull("destinationTable")
                && effect != null
                && effect.target() instanceof TableId written
                && written.isTemporary()) {
            configuration.withObjectProperty("destinationTable").put("datasetId", written.dataset());
        }
    }
}
