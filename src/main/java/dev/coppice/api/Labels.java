package dev.coppice.api;

import com.google.common.base.Splitter;
import dev.coppice.metadata.Labelling;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Labels, friendly names and descriptions on the wire. */
final class Labels {

    private Labels() {}

    static Map<String, String> read(JsonNode holder) {
        Map<String, String> labels = new TreeMap<>();
        holder.path("labels").forEachEntry((key, value) -> {
            if (!value.isNull()) {
                labels.put(key, value.asString());
            }
        });
        Labelling.checkLabels(labels);
        return labels;
    }

    static void write(Map<String, String> labels, ObjectNode holder) {
        if (!labels.isEmpty()) {
            labels.forEach(holder.putObject("labels")::put);
        }
    }

    static Labelling readLabelling(JsonNode resource) {
        return new Labelling(Wire.text(resource, "friendlyName"), Wire.text(resource, "description"), read(resource));
    }

    static void write(Labelling labelling, ObjectNode resource) {
        if (!labelling.friendlyName().isEmpty()) {
            resource.put("friendlyName", labelling.friendlyName());
        }
        if (!labelling.description().isEmpty()) {
            resource.put("description", labelling.description());
        }
        write(labelling.labels(), resource);
    }

    /** A list's filter, such as {@code labels.team:data labels.env}. */
    static boolean match(String filter, Map<String, String> labels) {
        return Splitter.on(' ').omitEmptyStrings().splitToStream(filter).allMatch(term -> {
            if (!term.startsWith("labels.")) {
                throw Wire.invalidValue("filter", term);
            }
            String[] parts = term.substring("labels.".length()).split(":", 2);
            return parts.length == 1 || parts[1].equals("*")
                    ? labels.containsKey(parts[0])
                    : parts[1].equals(labels.get(parts[0]));
        });
    }
}
