package dev.coppice.format;

import dev.coppice.common.CoppiceException;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.read.ColumnMapping;
import dev.coppice.format.read.ColumnMapping.Field;
import dev.coppice.format.read.ReadOptions.Match;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Turns a {@link ColumnMapping} into options, since an external table keeps only those and a schema. */
public final class ExternalMapping {
    private static final String MATCH = "source_column_match";
    private static final String REMEDY = " Load the rows into a native table instead, or put a view over this one.";

    private ExternalMapping() {}

    /** Throws what {@link #options} would. */
    public static void check(ColumnMapping mapping, FilePreview found, Map<String, String> given) {
        options(mapping, found, given);
    }

    /** The options under which the mapped schema reads what the preview shows. It fails if there are none. */
    public static Map<String, String> options(ColumnMapping mapping, FilePreview found, Map<String, String> given) {
        Map<String, String> options = new HashMap<>(found.detectedOptions());
        options.putAll(given);
        if (mapping.isNone()) {
            return options;
        }
        List<Field> fields = withoutFolders(mapping, found.inFolders());
        if (new MappedColumns(new ColumnMapping(fields), found.inFiles()).leavesOut()) {
            options.put("ignore_unknown_values", "true");
        }
        boolean csv = found.format() == FileFormat.CSV;
        boolean hasNames = !csv || (found.hasHeader() && Match.NAME.name().equalsIgnoreCase(options.get(MATCH)));
        if (hasNames && keepNames(fields)) {
            return options;
        }
        if (!csv) {
            throw CoppiceException.invalid(
                    "An external table finds the columns of any format but CSV by name, so it cannot rename one."
                            + REMEDY);
        }
        if (!keepPlaces(fields, found.inFiles())) {
            throw CoppiceException.invalid("An external table over CSV "
                    + (hasNames ? "that renames a column" : "with no header to go by")
                    + " finds its columns by position, so it can remove or add fields only at the end." + REMEDY);
        }
        options.remove(MATCH, found.detectedOptions().get(MATCH));
        options.computeIfPresent(MATCH, (name, match) -> Match.POSITION.name());
        if (fields.size() > found.inFiles().columns().size()) {
            options.put("allow_jagged_rows", "true");
        }
        return options;
    }

    private static List<Field> withoutFolders(ColumnMapping mapping, List<Column> keys) {
        List<Field> fields = new ArrayList<>(mapping.fields());
        for (Column key : keys) {
            if (!fields.removeIf(field -> field.reads(key) && keepNames(List.of(field)))) {
                throw CoppiceException.invalid(
                        "An external table cannot rename or remove " + key.name() + ", its folders' key." + REMEDY);
            }
        }
        return fields;
    }

    private static boolean keepNames(List<Field> fields) {
        return fields.stream()
                .allMatch(field -> field.source() == null
                        || (field.column().name().equalsIgnoreCase(field.source()) && keepNames(field.fields())));
    }

    private static boolean keepPlaces(List<Field> fields, Schema inFiles) {
        return IntStream.range(0, Math.min(fields.size(), inFiles.columns().size()))
                .allMatch(place -> fields.get(place).reads(inFiles.columns().get(place)));
    }
}
