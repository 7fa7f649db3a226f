package dev.coppice.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Users' files, and how to read them.
 *
 * @param uris {@code gs://} paths, each with at most one {@code *}
 * @param options by their names in SQL, such as {@code format} or {@code skip_leading_rows}, as text; kept as given, so
 *     that an option that was left out is still detected
 */
public record FileSource(List<String> uris, Map<String, String> options) {

    public FileSource {
        uris = List.copyOf(uris);
        options = Collections.unmodifiableMap(new TreeMap<>(options));
    }
}
