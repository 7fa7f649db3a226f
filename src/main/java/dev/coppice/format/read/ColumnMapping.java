package dev.coppice.format.read;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Schema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which detected column of the files each field of a table reads. The files are still read by detection, so a
 * type that the user has left alone may widen for a late value.
 */
public record ColumnMapping(List<Field> fields) implements Serializable {
    /** The table gets the files' columns as they are. */
    public static final ColumnMapping NONE = new ColumnMapping(List.of());

    /**
     * @param source what detection calls the column that it reads; null if it reads none
     * @param stated whether its type and mode hold, whatever is detected
     */
    public record Field(Column column, @Nullable String source, boolean stated, List<Field> fields)
            implements Serializable {

        public boolean reads(Column detected) {
            return source != null && ColumnNames.isSame(source, detected.name());
        }

        private Stream<Field> andInner() {
            return Stream.concat(Stream.of(this), fields.stream().flatMap(Field::andInner));
        }

        /** As the files call it, and without what they lack. */
        private Stream<Column> inFiles() {
            if (source == null) {
                return Stream.empty();
            }
            Column named = column.withName(source).withDefaultValue(null);
            List<Column> inner = fields.stream().flatMap(Field::inFiles).toList();
            return Stream.of(
                    inner.isEmpty() ? named : named.withFields(Schema.of(inner).columns()));
        }
    }

    /**
     * For a detected schema that the user has edited. A field with no source reads the column of its name, unless
     * another field does.
     *
     * @param sources the dotted path of the detected column that a field reads, by the field's own
     */
    public static ColumnMapping of(Schema detected, Schema edited, Map<String, String> sources) {
        if (edited.columns().isEmpty()) {
            throw CoppiceException.invalid("The schema has no fields.");
        }
        edited.checkStorable();
        ColumnMapping mapping = new ColumnMapping(fields(detected.columns(), edited.columns(), sources, "", ""));
        if (mapping.fields.stream().allMatch(field -> field.source == null)) {
            throw CoppiceException.invalid("No field of the schema has the name of one of the file's columns.");
        }
        return mapping;
    }

    /** The sources for a CSV file's schema that was written apart from it: by position, unless its names say otherwise. */
    public static Map<String, String> byPosition(Schema detected, Schema written) {
        if (detected.columns().size() != written.columns().size()) {
            return Map.of();
        }
        Map<String, String> sources = new HashMap<>();
        for (int place = 0; place < written.columns().size(); place++) {
            String name = written.columns().get(place).name();
            Column inPlace = detected.columns().get(place);
            if (!detected.column(name).orElse(inPlace).equals(inPlace)) {
                return Map.of();
            }
            sources.put(name, inPlace.name());
        }
        return sources;
    }

    private static List<Field> fields(
            List<Column> detected, List<Column> edited, Map<String, String> sources, String prefix, String filePrefix) {
        // Nothing is known of what is inside a column that was not detected as a RECORD.
        boolean unknown = detected.isEmpty() && !filePrefix.isEmpty();
        List<Column> unread = new ArrayList<>(unknown ? edited : detected);
        Map<String, Column> read = new HashMap<>();
        for (Column column : edited) {
            String source = sources.get(prefix + column.name());
            if (source != null) {
                read.put(
                        column.name(),
                        take(unread, source.startsWith(filePrefix) ? source.substring(filePrefix.length()) : "")
                                .orElseThrow(() -> CoppiceException.invalid("The field " + prefix + column.name()
                                        + " cannot read " + source + ". A field reads a column that the file has at the"
                                        + " same level, and that no other field reads.")));
            }
        }
        List<Field> fields = new ArrayList<>();
        for (Column column : edited) {
            Column source = Optional.ofNullable(read.get(column.name()))
                    .or(() -> take(unread, column.name()))
                    .orElse(null);
            String path = prefix + column.name();
            if (source == null && column.required()) {
                throw CoppiceException.invalid(
                        "The field " + path + " is not in the file, so it is NULL and cannot be REQUIRED.");
            }
            fields.add(
                    source == null
                            ? new Field(column, null, true, List.of())
                            : new Field(
                                    column,
                                    source.name(),
                                    unknown || differs(source, column),
                                    fields(
                                            unknown ? List.of() : source.fields(),
                                            column.fields(),
                                            sources,
                                            path + ".",
                                            filePrefix + source.name() + ".")));
        }
        return fields;
    }

    private static Optional<Column> take(List<Column> unread, String name) {
        Optional<Column> found = ColumnNames.findDetected(unread, name);
        found.ifPresent(unread::remove);
        return found;
    }

    private static boolean differs(Column detected, Column edited) {
        return FieldTypes.difference(detected, edited).isPresent()
                || edited.required()
                || edited.limits() != null
                || edited.rounding() != null;
    }

    public boolean isNone() {
        return fields.isEmpty();
    }

    /** The columns whose types detection must not choose, under the files' names for them. */
    public Schema stated() {
        return Schema.of(fields.stream()
                .filter(field -> field.andInner().anyMatch(each -> each.stated && each.source != null))
                .flatMap(Field::inFiles)
                .toList());
    }

    /** As {@link #of} takes them. */
    public Map<String, String> sources() {
        Map<String, String> sources = new HashMap<>();
        addSources(fields, "", "", sources);
        return sources;
    }

    private static void addSources(List<Field> fields, String prefix, String filePrefix, Map<String, String> sources) {
        for (Field field : fields) {
            if (field.source != null) {
                String path = prefix + field.column.name();
                sources.put(path, filePrefix + field.source);
                addSources(field.fields, path + ".", filePrefix + field.source + ".", sources);
            }
        }
    }

    /** For rows that join a table. Its types replace the detected ones, and fields that nothing names go by position. */
    public ColumnMapping into(Schema table) {
        boolean unnamed = fields.size() == table.columns().size()
                && fields.stream()
                        .map(field -> field.column.name())
                        .allMatch(name -> ColumnNames.isGenerated(name)
                                && table.column(name).isEmpty());
        List<Field> named = IntStream.range(0, fields.size())
                .mapToObj(place -> {
                    Field field = fields.get(place);
                    String name = (unnamed ? table.columns().get(place) : field.column).name();
                    return new Field(field.column.withName(name), field.source, field.stated, field.fields);
                })
                .toList();
        return new ColumnMapping(into(named, table));
    }

    private static List<Field> into(List<Field> fields, Schema table) {
        return fields.stream()
                .map(field -> table.column(field.column.name())
                        .map(column -> into(field, column))
                        .orElse(field))
                .toList();
    }

    private static Field into(Field field, Column column) {
        if (!field.fields.isEmpty() && !column.fields().isEmpty()) {
            return new Field(field.column, field.source, field.stated, into(field.fields, Schema.of(column.fields())));
        }
        return field.stated ? field : new Field(column, field.source, true, List.of());
    }
}
