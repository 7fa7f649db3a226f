package dev.coppice.console.transfer;

import com.google.common.base.Enums;
import com.google.common.base.Strings;
import dev.coppice.common.CoppiceException;
import dev.coppice.console.Fields;
import dev.coppice.console.schema.SchemaForm;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.SchemaJson;
import dev.coppice.metadata.TableOptions;
import dev.coppice.type.JsonText;
import dev.coppice.type.ValueText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.util.MultiValueMap;

/** The values of the Create table dialog, which is drawn again from them while it is filled in. */
record NewTableForm(MultiValueMap<String, String> values) {
    /** The controls with this before their names are the options for reading files, by their names in SQL. */
    private static final String OPTION = "option.";

    /** Empty if it was not sent. */
    public String value(String name) {
        return Strings.nullToEmpty(values.getFirst(name));
    }

    boolean isEmptyTable() {
        return value("source").equals("empty");
    }

    boolean isUpload() {
        return value("source").equals("upload");
    }

    boolean isExternal() {
        return value("tableType").equals("external");
    }

    boolean hasFiles() {
        return !isEmptyTable() && !value(isUpload() ? "upload" : "uris").isBlank();
    }

    SchemaForm schemaForm() {
        return SchemaForm.read(values);
    }

    /** Empty while the user leaves the detected one as it is, so that a load may still widen a type for a late value. */
    Schema chosenSchema() {
        Schema shown = schemaForm().toSchema();
        return fingerprint(shown).equals(value("detectedSchema")) ? Schema.EMPTY : shown;
    }

    static String fingerprint(Schema schema) {
        return SchemaJson.write(schema.columns()).toString();
    }

    private static List<String> names(String fingerprint) {
        return JsonText.parse(fingerprint).findValuesAsString("name");
    }

    /** With a schema, reading needs to be told what was detected along with it, such as that there is a header. */
    FileSource source(Schema schema) {
        Map<String, String> options = new HashMap<>();
        if (!schema.columns().isEmpty() && !value("detectedOptions").isEmpty()) {
            JsonText.parse(value("detectedOptions")).forEachEntry((name, text) -> options.put(name, text.asString("")));
            // A column that the user has renamed is known only by its position.
            if (!names(fingerprint(schema)).equals(names(value("detectedSchema")))) {
                options.remove("source_column_match");
            }
        }
        values.keySet().stream()
                .filter(name -> name.startsWith(OPTION) && !value(name).isEmpty())
                .forEach(name -> options.put(name.substring(OPTION.length()), value(name)));
        return new FileSource(
                value("uris")
                        .lines()
                        .map(String::strip)
                        .filter(uri -> !uri.isEmpty())
                        .toList(),
                options);
    }

    public List<String> clustering() {
        return Fields.chosen(values.get("clustering"));
    }

    LayoutSpec layout() {
        LayoutSpec partitioned = switch (value("partitioning")) {
            case "ingestion" -> LayoutSpec.byTime("", granularity());
            case "time" -> LayoutSpec.byTime(partitionField("timeField"), granularity());
            case "range" ->
                LayoutSpec.byRange(partitionField("rangeField"), number("start"), number("end"), number("interval"));
            default -> LayoutSpec.PLAIN;
        };
        return partitioned.clusteredBy(clustering());
    }

    TableOptions options() {
        return TableOptions.NONE.withRequirePartitionFilter(values.containsKey("requireFilter"));
    }

    private String partitionField(String name) {
        if (value(name).isEmpty()) {
            throw CoppiceException.invalid("The schema has no field of a type that this kind of partitioning can use.");
        }
        return value(name);
    }

    private Granularity granularity() {
        return Enums.getIfPresent(Granularity.class, value("granularity")).or(Granularity.DAY);
    }

    private long number(String name) {
        return ValueText.parseInt64(value(name));
    }
}
