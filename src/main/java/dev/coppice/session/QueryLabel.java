package dev.coppice.session;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Labelling;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads {@code @@query_label}, which is written {@code key:value,key:value}. */
public final class QueryLabel {
    public static final String NAME = "query_label";

    private QueryLabel() {}

    /** A job's own labels, and those of the text that it has no value for. */
    public static Map<String, String> addTo(Map<String, String> own, @Nullable String text) {
        Map<String, String> labels = parse(text);
        labels.putAll(own);
        return labels;
    }

    static Map<String, String> parse(@Nullable String text) {
        Map<String, String> labels = new TreeMap<>();
        for (String pair : Splitter.on(',').trimResults().omitEmptyStrings().split(Strings.nullToEmpty(text))) {
            List<String> parts = Splitter.on(':').trimResults().limit(2).splitToList(pair);
            if (parts.size() < 2 || labels.put(parts.get(0), parts.get(1)) != null) {
                throw CoppiceException.invalid("Invalid query label \"" + pair
                        + "\". Write key:value, with commas between pairs, and each key once.");
            }
        }
        Labelling.checkLabels(labels);
        return labels;
    }
}
