package dev.coppice.console.resource;

import com.google.common.collect.Sets;
import dev.coppice.console.Fields;
import dev.coppice.console.Formats;
import dev.coppice.metadata.Labelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MultiValueMap;

/**
 * Tells what a user changed in Edit details, and applies that alone. Beside each control {@code x}, the form sends what
 * it showed at first as {@code was.x}.
 */
record Edits(MultiValueMap<String, String> values) {
    private static final String WAS = "was.";
    private static final String DESCRIPTION = "description";
    private static final String LABELS = "labels";

    /** The hidden fields of a dialog that opens now. */
    static <R> Map<String, String> opening(R resource, Labelling labelling, List<Detail<R>> details) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put(WAS + DESCRIPTION, labelling.description());
        fields.put(WAS + LABELS, Formats.labels(labelling));
        details.forEach(detail -> fields.put(WAS + detail.name(), detail.read().apply(resource)));
        return fields;
    }

    boolean isEmpty(List<? extends Detail<?>> details) {
        List<String> names = new ArrayList<>(List.of(DESCRIPTION, LABELS));
        details.forEach(detail -> names.add(detail.name()));
        return names.stream().allMatch(name -> text(name).equals(text(WAS + name)));
    }

    /** @param conflicts gets a sentence for each change that replaces someone else's */
    <R> R apply(R current, List<Detail<R>> details, Consumer<String> conflicts) {
        R changed = current;
        for (Detail<R> detail : details) {
            changed = apply(changed, detail, conflicts);
        }
        return changed;
    }

    /** Each label is a detail of its own. */
    Labelling apply(Labelling current, Consumer<String> conflicts) {
        Map<String, String> was = Fields.labels(text(WAS + LABELS));
        Map<String, String> typed = Fields.labels(text(LABELS));
        Map<String, String> labels = new TreeMap<>(current.labels());
        for (String key : Sets.union(was.keySet(), typed.keySet())) {
            String wanted = typed.get(key);
            if (!Objects.equals(wanted, was.get(key))) {
                String now = wanted == null ? labels.remove(key) : labels.put(key, wanted);
                if (!Objects.equals(now, was.get(key)) && !Objects.equals(now, wanted)) {
                    conflicts.accept(conflict("label " + key, now));
                }
            }
        }
        Detail<Labelling> description =
                new Detail<>(DESCRIPTION, DESCRIPTION, Labelling::description, Labelling::withDescription);
        return apply(current.withLabels(labels), description, conflicts);
    }

    private <R> R apply(R current, Detail<R> detail, Consumer<String> conflicts) {
        String was = text(WAS + detail.name());
        if (text(detail.name()).equals(was)) {
            return current;
        }
        R changed = detail.write().apply(current, text(detail.name()));
        String wanted = detail.read().apply(changed);
        if (wanted.equals(was)) {
            // It was only spelled another way, as 1.50 for 1.5.
            return current;
        }
        String now = Fields.asShown(detail.read().apply(current));
        if (!now.equals(was) && !now.equals(wanted)) {
            conflicts.accept(conflict(detail.words(), now));
        }
        return changed;
    }

    static String conflict(String words, @Nullable String now) {
        String change = now == null || now.isEmpty()
                ? "removed"
                : "changed to \"" + Formats.shorten(Formats.line(now), 100) + "\"";
        return "Since this dialog opened, the " + words + " was " + change + ". Saving replaces that with yours.";
    }

    /** Controls of one name make one text, with commas between their values. */
    private String text(String name) {
        return Fields.asShown(String.join(",", Fields.chosen(values.get(name))));
    }
}
