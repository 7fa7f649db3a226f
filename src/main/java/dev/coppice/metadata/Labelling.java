package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Carries the friendly name, the description and the labels that people attach to a table or a dataset. Empty text
 * means none.
 */
public record Labelling(String friendlyName, String description, Map<String, String> labels) {
    public static final Labelling NONE = new Labelling("", "", Map.of());

    private static final int MAX_LABELS = 64;
    private static final int MAX_TEXT = 16_384;
    private static final Pattern KEY = Pattern.compile("[\\p{Ll}\\p{Lo}][\\p{Ll}\\p{Lo}\\p{N}_-]{0,62}");
    private static final Pattern VALUE = Pattern.compile("[\\p{Ll}\\p{Lo}\\p{N}_-]{0,63}");

    public Labelling {
        if (description.length() > MAX_TEXT || friendlyName.length() > MAX_TEXT) {
            throw CoppiceException.invalid(
                    "A description or a friendly name can be at most " + MAX_TEXT + " characters long");
        }
        checkLabels(labels);
        labels = Collections.unmodifiableMap(new TreeMap<>(labels));
    }

    public static void checkLabels(Map<String, String> labels) {
        if (labels.size() > MAX_LABELS) {
            throw CoppiceException.invalid("There can be at most " + MAX_LABELS + " labels");
        }
        labels.forEach((key, value) -> {
            if (!KEY.matcher(key).matches() || !VALUE.matcher(value).matches()) {
                throw CoppiceException.invalid(
                        "Label " + (KEY.matcher(key).matches() ? "value \"" + value : "key \"" + key)
                                + "\" has invalid characters. Labels have up to 63 lowercase letters, digits, underscores and dashes, "
                                + "and a key starts with a letter.");
            }
        });
    }

    public Labelling withDescription(String text) {
        return new Labelling(friendlyName, text, labels);
    }

    public Labelling withLabels(Map<String, String> changed) {
        return new Labelling(friendlyName, description, changed);
    }
}
