package dev.coppice.execution.load;

import dev.coppice.format.read.ColumnMapping;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names the files to make a table of: an upload, or else those at the source's paths.
 *
 * @param schema empty if it is not given
 * @param autodetect whether to detect a schema that is not given, rather than take the table's
 * @param mapping what becomes of the detected columns
 */
public record FileInput(
        FileSource source, @Nullable Upload upload, Schema schema, boolean autodetect, ColumnMapping mapping) {

    public FileInput(FileSource source, @Nullable Upload upload, Schema schema, boolean autodetect) {
        this(source, upload, schema, autodetect, ColumnMapping.NONE);
    }

    public static FileInput of(FileSource source, Schema schema) {
        return new FileInput(source, null, schema, true);
    }

    public static FileInput of(Upload upload, Map<String, String> options, Schema schema) {
        return new FileInput(new FileSource(List.of(), options), upload, schema, true);
    }

    public FileInput mappedBy(ColumnMapping chosen) {
        return new FileInput(source, upload, schema, autodetect, chosen);
    }

    public String describe() {
        return upload == null ? String.join(", ", source.uris()) : upload.name();
    }
}
