package dev.coppice.format;

import dev.coppice.format.read.ColumnMapping;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ArrayType;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Makes a table's columns from those that were found in the files, as a {@link ColumnMapping} says. */
public final class MappedColumns {
    private static final int ABSENT = -1;

    private final List<Part> parts;
    private final List<String> leftOut = new ArrayList<>();
    private final List<String> added = new ArrayList<>();

    /** @param place among the found columns, or {@link #ABSENT} */
    private record Part(Column column, int place, List<Part> inner) {}

    public MappedColumns(ColumnMapping mapping, Schema found) {
        this.parts = parts(mapping.fields(), found.columns(), "", "");
    }

    private List<Part> parts(List<ColumnMapping.Field> fields, List<Column> found, String prefix, String filePrefix) {
        List<Part> made = new ArrayList<>();
        List<Column> unread = new ArrayList<>(found);
        for (ColumnMapping.Field field : fields) {
            String path = prefix + field.column().name();
            String name = field.source();
            if (name == null) {
                added.add(path);
                made.add(new Part(field.column(), ABSENT, List.of()));
                continue;
            }
            Column source = ColumnNames.findDetected(found, name)
                    .orElseThrow(() -> ReadAttempt.failure("The field " + path + " reads the column " + filePrefix
                            + name + ", which the file lacks."));
            unread.remove(source);
            List<Part> inner = field.fields().isEmpty() || source.fields().isEmpty()
                    ? List.of()
                    : parts(field.fields(), source.fields(), path + ".", filePrefix + name + ".");
            made.add(new Part(column(field, source, inner), found.indexOf(source), inner));
        }
        unread.forEach(column -> leftOut.add(filePrefix + column.name()));
        return made;
    }

    private static Column column(ColumnMapping.Field field, Column source, List<Part> inner) {
        Column edited = field.column();
        // A RECORD that is taken whole has whatever fields were found in it.
        Column typed =
                field.stated() && field.fields().size() == edited.fields().size()
                        ? edited
                        : Column.of(0, edited.name(), source.type())
                                .withRequired(edited.required())
                                .withDescription(edited.description())
                                .withPolicyTag(edited.policyTag())
                                .withDefaultValue(edited.defaultValue());
        return inner.isEmpty() ? typed : typed.withFields(schemaOf(inner).columns());
    }

    private static Schema schemaOf(List<Part> parts) {
        return Schema.of(parts.stream().map(Part::column).toList());
    }

    public Schema schema() {
        return schemaOf(parts);
    }

    boolean leavesOut() {
        return !leftOut.isEmpty();
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (leavesOut()) {
            notes.add("In the file but not in the schema, and so left out: " + String.join(", ", leftOut) + ".");
        }
        if (!added.isEmpty()) {
            notes.add("In the schema but not in the file, and so NULL: " + String.join(", ", added) + ".");
        }
        return notes;
    }

    /** @param found has all the found columns */
    Batch arrange(Batch found) {
        return new Batch(found.size(), arrange(parts, found.columns(), found.size()));
    }

    private static List<Vector> arrange(List<Part> parts, List<Vector> found, int size) {
        return parts.stream()
                .map(part -> part.place == ABSENT
                        ? Vector.of(
                                part.column.type(),
                                Collections.nCopies(size, part.column.type() instanceof ArrayType ? List.of() : null))
                        : reshape(found.get(part.place), part.inner, size))
                .toList();
    }

    private static Vector reshape(Vector vector, List<Part> inner, int size) {
        if (inner.isEmpty()) {
            return vector;
        }
        if (vector instanceof Vector.Lists lists) {
            return new Vector.Lists(
                    lists.offsets(), reshape(lists.elements(), inner, lists.elementCount()), lists.nulls());
        }
        Vector.Structs structs = (Vector.Structs) vector;
        return new Vector.Structs(arrange(inner, structs.fields(), size), structs.nulls());
    }
}
