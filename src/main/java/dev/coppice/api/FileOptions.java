package dev.coppice.api;

import com.google.common.base.CaseFormat;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The options for reading files, between their names on the wire and in SQL. */
final class FileOptions {
    private static final String CSV = "csvOptions";
    private static final String JSON = "jsonOptions";
    private static final String HIVE = "hivePartitioningOptions";

    /** @param group the object that holds the field, or empty */
    private record Option(String group, String field, String sqlName) {}

    private static final List<Option> OPTIONS = Stream.of(
                    Stream.of(
                            new Option("", "sourceFormat", "format"),
                            new Option("avroOptions", "useAvroLogicalTypes", ReadOptions.LOGICAL_TYPES),
                            new Option(HIVE, "sourceUriPrefix", "hive_partition_uri_prefix"),
                            new Option(HIVE, "mode", "hive_partition_mode"),
                            new Option(HIVE, "requirePartitionFilter", "require_hive_partition_filter")),
                    alike(
                            "",
                            "maxBadRecords ignoreUnknownValues compression decimalTargetTypes decimalSeparator timeZone"),
                    alike(
                            "",
                            "dateFormat timeFormat datetimeFormat timestampFormat exactNumbers referenceFileSchemaUri"),
                    alike(CSV, "fieldDelimiter quote encoding skipLeadingRows nullMarker nullMarkers allowJaggedRows"),
                    alike(CSV, "allowQuotedNewlines preserveAsciiControlCharacters sourceColumnMatch skipEmptyRows"),
                    alike(CSV, "skipRowsAfterHeader skipTrailingRows"),
                    alike("parquetOptions", "enableListInference enumAsString mapTargetType"))
            .flatMap(options -> options)
            .toList();

    private FileOptions() {}

    private static Stream<Option> alike(String group, String fields) {
        return Stream.of(fields.split(" "))
                .map(field -> new Option(group, field, CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, field)));
    }

    /** From a load's configuration, which has the CSV and Avro options at its top, or from an external table's. */
    static FileSource read(JsonNode configuration) {
        Map<String, String> options = new HashMap<>(Map.of("format", FileFormat.CSV.name()));
        for (Option option : OPTIONS) {
            JsonNode holder = configuration.has(option.group) ? configuration.get(option.group) : configuration;
            JsonNode value = holder.path(option.field);
            boolean misplaced = option.group.equals(HIVE) && holder == configuration;
            if (value.isArray() && !value.isEmpty()) {
                if (!FileSource.isList(option.sqlName)) {
                    throw Wire.invalidValue(option.field, value.toString());
                }
                options.put(option.sqlName, FileSource.listOf(Wire.texts(value)));
            } else if (value.isValueNode() && !value.isNull() && !misplaced) {
                String text = value.asString();
                options.put(
                        option.sqlName, FileSource.isList(option.sqlName) ? FileSource.listOf(List.of(text)) : text);
            }
        }
        options.remove("source_column_match", "SOURCE_COLUMN_MATCH_UNSPECIFIED");
        options.remove("hive_partition_mode", "");
        options.remove(FileSource.REFERENCE, "");
        options.remove("map_target_type", "MAP_TARGET_TYPE_UNSPECIFIED");
        String encoding = Wire.text(configuration.path(JSON), "encoding");
        if (!encoding.isEmpty() && isJson(options)) {
            options.put("encoding", encoding);
        }
        return new FileSource(Wire.texts(configuration.path("sourceUris")), options);
    }

    static ObjectNode write(Definition.External external) {
        FileSource source = external.source();
        ObjectNode configuration = Wire.object().set("sourceUris", Wire.JSON.valueToTree(source.uris()));
        for (Option option : OPTIONS) {
            String text = source.options().get(option.sqlName);
            if (text != null) {
                String group = option.field.equals("encoding") && isJson(source.options()) ? JSON : option.group;
                (group.isEmpty() ? configuration : configuration.withObjectProperty(group))
                        .set(option.field, Wire.JSON.valueToTree(typed(option, text)));
            }
        }
        if (configuration.get(HIVE) instanceof ObjectNode hive) {
            ReadOptions.parseStored(source.options())
                    .hive()
                    .statedKeys()
                    .forEach(key -> hive.withArrayProperty("fields").add(key.name()));
        }
        FileFormat format =
                FileFormat.named(source.options().getOrDefault("format", "")).orElse(FileFormat.CSV);
        return configuration.put("sourceFormat", format.name());
    }

    private static boolean isJson(Map<String, String> options) {
        return FileFormat.named(options.getOrDefault("format", ""))
                .equals(Optional.of(FileFormat.NEWLINE_DELIMITED_JSON));
    }

    private static Object typed(Option option, String text) {
        String field = option.field;
        if (FileSource.isList(option.sqlName)) {
            return FileSource.itemsOf(text);
        }
        if (field.equals("maxBadRecords")) {
            return Long.valueOf(text);
        }
        return text.matches("true|false") && !field.equals("nullMarker") ? Boolean.valueOf(text) : text;
    }
}
