package dev.coppice.console;

import com.google.common.base.Splitter;
import dev.coppice.common.CoppiceException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads what people type into the fields that several forms share. */
public final class Fields {
    private Fields() {}

    /** For a deletion that is confirmed by typing a name. */
    public static void confirm(String typed, String name) {
        if (!typed.strip().equals(name)) {
            throw CoppiceException.invalid("Type " + name + " to confirm.");
        }
    }

    /** A text as a browser's control has it, so that one which made the round trip is seen to be the same. */
    public static String asShown(String text) {
        return text.replace("\r\n", "\n").replace('\r', '\n').replace('\0', '\uFFFD');
    }

    /** One {@code key:value} a line. */
    public static Map<String, String> labels(String lines) {
        Map<String, String> labels = new TreeMap<>();
        lines.lines().filter(line -> !line.isBlank()).forEach(line -> {
            List<String> parts = Splitter.on(':').limit(2).trimResults().splitToList(line);
            if (labels.put(parts.get(0), parts.size() == 2 ? parts.get(1) : "") != null) {
                throw CoppiceException.invalid("The label " + parts.get(0) + " is given twice.");
            }
        });
        return labels;
    }

    /** The values of a row of selects, without those that were left empty. */
    public static List<String> chosen(@Nullable List<String> values) {
        return values == null
                ? List.of()
                : values.stream().filter(value -> !value.isEmpty()).toList();
    }
}
