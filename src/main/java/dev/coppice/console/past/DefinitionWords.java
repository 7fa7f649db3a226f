package dev.coppice.console.past;

import dev.coppice.common.Names;
import dev.coppice.console.Formats;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words how one version of a table differs from another, in all but its name and its rows. */
final class DefinitionWords {
    private static final int MAX_SENTENCES = 8;
    private static final int MAX_VALUE_LENGTH = 80;

    private final List<String> sentences = new ArrayList<>();

    private DefinitionWords() {}

    /** @param sameIds whether a column's id means the same in both, so that a rename can be told */
    static List<String> between(Table before, Table after, boolean sameIds) {
        DefinitionWords words = new DefinitionWords();
        words.compare("Table type", before, after, table -> table.definition().tableType());
        // A view's columns are numbered afresh with each query.
        boolean byId = sameIds && after.definition().hasFiles();
        words.columns(
                "", before.schema().columns(), after.schema().columns(), byId ? Column::id : DefinitionWords::name);
        // A column's new name is no new layout.
        if (!sameIds || !before.layout().equals(after.layout())) {
            words.compare("Layout", before, after, table -> table.layout().sql(table.schema()));
        }
        words.options(before.options(), after.options());
        List<String> all = words.sentences;
        return all.size() <= MAX_SENTENCES
                ? all
                : Stream.concat(
                                all.stream().limit(MAX_SENTENCES - 1),
                                Stream.of("And " + Formats.count(all.size() - MAX_SENTENCES + 1L, "more change")))
                        .toList();
    }

    private static String name(Column column) {
        return Names.fold(column.name());
    }

    private void columns(String prefix, List<Column> before, List<Column> after, Function<Column, Object> identity) {
        Map<Object, Column> unmatched = new LinkedHashMap<>();
        before.forEach(column -> unmatched.put(identity.apply(column), column));
        for (Column column : after) {
            Column old = unmatched.remove(identity.apply(column));
            if (old == null) {
                sentences.add("Column added: " + prefix + column.name() + " " + Formats.type(column));
            } else if (!old.equals(column)) {
                column(prefix + column.name(), old, column);
            }
        }
        unmatched.values().forEach(column -> sentences.add("Column dropped: " + prefix + column.name()));
    }

    private void column(String path, Column before, Column after) {
        compare("Column renamed", before, after, Column::name);
        compare("Type of " + path, before, after, Formats::type);
        compare("Mode of " + path, before, after, FieldTypes::mode);
        compare("Description of " + path, before, after, column -> quoted(column.description()));
        compare("Default of " + path, before, after, Column::defaultValue);
        compare("Rounding mode of " + path, before, after, Column::rounding);
        compare("Policy tag of " + path, before, after, Column::policyTag);
        columns(path + ".", before.fields(), after.fields(), DefinitionWords::name);
    }

    private void options(TableOptions before, TableOptions after) {
        compare(
                "Description",
                before,
                after,
                options -> quoted(options.labelling().description()));
        compare(
                "Friendly name",
                before,
                after,
                options -> quoted(options.labelling().friendlyName()));
        compare("Labels", before, after, options -> Formats.labels(options.labelling()));
        compare("Expiration", before, after, options -> Formats.time(options.expiration()));
        compare("Partition expiration", before, after, options -> Formats.lifetime(options.partitionExpiration()));
        compare(
                "Partition filter",
                before,
                after,
                options -> options.requirePartitionFilter() ? "required" : "not required");
        compare(
                "Keys",
                before,
                after,
                options -> options.keys().stream()
                        .map(key -> key.references() == null ? "primary key" : key.name())
                        .collect(Collectors.joining(", ")));
        for (StorageOption option : StorageOption.OF_TABLES) {
            compare(option.title(), before, after, options -> options.storage().get(option));
        }
    }

    private <T> void compare(String subject, T before, T after, Function<T, @Nullable Object> read) {
        String old = Objects.toString(read.apply(before), "");
        String changed = Objects.toString(read.apply(after), "");
        if (!old.equals(changed)) {
            sentences.add(subject + ": from " + shown(old) + " to " + shown(changed));
        }
    }

    private static String quoted(String text) {
        return text.isEmpty() ? "" : "\"" + text + "\"";
    }

    private static String shown(String value) {
        return value.isEmpty() ? "none" : Formats.shorten(Formats.line(value), MAX_VALUE_LENGTH);
    }
}
