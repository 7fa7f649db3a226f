package dev.coppice.infoschema;

import dev.coppice.common.Names;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Labelling;
import dev.coppice.metadata.StorageSettings;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.type.ScalarType;
import dev.coppice.type.SqlLiterals;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entry of an OPTIONS list, with its type and its value as SQL. */
record Option(String name, String type, String value) {
    private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    static List<Option> of(Table table) {
        TableOptions given = table.options();
        List<Option> options = new ArrayList<>();
        if (given.expiration() != null) {
            options.add(new Option(
                    "expiration_timestamp", "TIMESTAMP", "TIMESTAMP \"" + MOMENT.format(given.expiration()) + "\""));
        }
        addDays(options, "partition_expiration_days", given.partitionExpiration());
        addLabelling(options, given.labelling());
        if (given.requirePartitionFilter()) {
            options.add(new Option("require_partition_filter", "BOOL", "true"));
        }
        addStorage(options, given.storage());
        if (table.definition() instanceof Definition.External external) {
            external.source().options().forEach((name, text) -> options.add(ofText(name, text)));
            options.add(new Option(
                    "uris",
                    "ARRAY<STRING>",
                    array(external.source().uris().stream().map(SqlLiterals::string))));
        }
        return options;
    }

    static List<Option> of(Dataset dataset) {
        List<Option> options = new ArrayList<>();
        addDays(options, "default_partition_expiration_days", dataset.defaultPartitionExpiration());
        addDays(options, "default_table_expiration_days", dataset.defaultTableExpiration());
        addLabelling(options, dataset.labelling());
        addText(options, "location", Names.fold(dataset.location()));
        addStorage(options, dataset.storage());
        return options;
    }

    static List<Option> ofDescription(String description) {
        List<Option> options = new ArrayList<>();
        addText(options, "description", description);
        return options;
    }

    /** The options of users' files are kept as text. */
    private static Option ofText(String name, String text) {
        if (FileSource.isList(name)) {
            return new Option(
                    name,
                    "ARRAY<STRING>",
                    array(FileSource.itemsOf(text).stream().map(SqlLiterals::string)));
        }
        if (text.matches("true|false")) {
            return new Option(name, "BOOL", text);
        }
        return text.matches("0|[1-9]\\d{0,17}")
                ? new Option(name, "INT64", text)
                : new Option(name, "STRING", SqlLiterals.string(text));
    }

    private static void addLabelling(List<Option> options, Labelling labelling) {
        addText(options, "friendly_name", labelling.friendlyName());
        addText(options, "description", labelling.description());
        if (!labelling.labels().isEmpty()) {
            options.add(new Option(
                    "labels",
                    "ARRAY<STRUCT<STRING, STRING>>",
                    array(labelling.labels().entrySet().stream()
                            .map(label -> "STRUCT(" + SqlLiterals.string(label.getKey()) + ", "
                                    + SqlLiterals.string(label.getValue()) + ")"))));
        }
    }

    private static void addStorage(List<Option> options, StorageSettings storage) {
        storage.values()
                .forEach((option, text) -> options.add(new Option(
                        option.sql(),
                        option.type().sql(),
                        SqlLiterals.of(option.type(), option.type().parse(text)))));
    }

    private static void addText(List<Option> options, String name, String text) {
        if (!text.isEmpty()) {
            options.add(new Option(name, "STRING", SqlLiterals.string(text)));
        }
    }

    private static void addDays(List<Option> options, String name, @Nullable Duration length) {
        if (length != null) {
            options.add(new Option(
                    name,
                    "FLOAT64",
                    SqlLiterals.of(
                            ScalarType.FLOAT64,
                            (double) length.toMillis() / Duration.ofDays(1).toMillis())));
        }
    }

    private static String array(Stream<String> elements) {
        return elements.collect(Collectors.joining(", ", "[", "]"));
    }
}
