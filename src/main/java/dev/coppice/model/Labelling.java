package dev.coppice.model;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** The words that people attach to a table or a dataset. Empty text means none. */
public record Labelling(String friendlyName, String description, Map<String, String> labels) {
    public static final Labelling NONE = new Labelling("", "", Map.of());

    public Labelling {
        labels = Collections.unmodifiableMap(new TreeMap<>(labels));
    }

    public Labelling withFriendlyName(String name) {
        return new Labelling(name, description, labels);
    }

    public Labelling withDescription(String text) {
        return new Labelling(friendlyName, text, labels);
    }

    public Labelling withLabels(Map<String, String> changed) {
        return new Labelling(friendlyName, description, changed);
    }
}
