package dev.coppice.metadata;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Names users' files by their URIs, with the options to read them by.
 *
 * @param uris {@code gs://} paths, each with at most one {@code *}
 * @param options by their names in SQL, such as {@code format} or {@code skip_leading_rows}, as text; kept as given, so
 *     that an option that was left out is still detected
 */
public record FileSource(List<String> uris, Map<String, String> options) {

    public static final String REFERENCE = "reference_file_schema_uri";

    public FileSource {
        uris = List.copyOf(uris);
        options = Collections.unmodifiableMap(new TreeMap<>(options));
    }

    /** The file whose schema the others are read by. */
    public Optional<String> reference() {
        return Optional.ofNullable(options.get(REFERENCE));
    }

    /** All that a reader needs the right to. */
    public List<String> allUris() {
        return Stream.concat(uris.stream(), reference().stream()).toList();
    }

    public static boolean isList(String option) {
        return option.equals("null_markers") || option.equals("decimal_target_types");
    }

    /** The text of an option that is a list, which is a JSON array. */
    public static String listOf(List<String> items) {
        return JsonMapper.shared().writeValueAsString(items);
    }

    /** Version 0.1.0 stored a list with commas between its items. */
    public static List<String> itemsOf(String list) {
        try {
            return List.of(
                    list.startsWith("[\"") || list.equals("[]")
                            ? JsonMapper.shared().readValue(list, String[].class)
                            : list.split(",", -1));
        } catch (JacksonException e) {
            return List.of(list.split(",", -1));
        }
    }
}
