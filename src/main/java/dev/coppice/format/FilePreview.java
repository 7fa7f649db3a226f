package dev.coppice.format;

import dev.coppice.format.option.FileFormat;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Shows the schema and the first rows that a load would make of some files.
 *
 * @param detectedOptions to add to the user's own where a load is given this schema
 * @param inFiles the files' own columns, before any mapping
 * @param inFolders the columns that their folders' names add
 */
public record FilePreview(
        Schema schema,
        List<List<@Nullable Object>> rows,
        List<String> notes,
        Map<String, String> detectedOptions,
        FileFormat format,
        Schema inFiles,
        List<Column> inFolders) {

    /** Whether detection took the columns' names from a row of a CSV file. */
    public boolean hasHeader() {
        return detectedOptions.containsKey("source_column_match");
    }
}
