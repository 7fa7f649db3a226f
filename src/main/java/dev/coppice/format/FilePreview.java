package dev.coppice.format;

import dev.coppice.metadata.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Shows the schema and the first rows that a load would make of some files.
 *
 * @param detectedOptions to add to the user's own where a load is given this schema, or a corrected one
 */
public record FilePreview(
        Schema schema, List<List<@Nullable Object>> rows, List<String> notes, Map<String, String> detectedOptions) {}
