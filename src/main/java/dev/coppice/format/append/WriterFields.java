package dev.coppice.format.append;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Type;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** Matches the fields of a writer's schema to a table's columns, or to a struct's fields, by name in any letter case. */
public final class WriterFields {
    /** The writer has fields that the table lacks. */
    public static final class Extra extends CoppiceException {
        private Extra(List<String> paths) {
            super(
                    Reason.INVALID,
                    "Input schema has more fields than BigQuery schema, extra fields: '" + String.join(",", paths)
                            + "'");
        }
    }

    private final String prefix;
    private final List<Column> columns;
    private final int[] places;
    private final BitSet stated = new BitSet();
    private final long width;

    /** @param parent the struct's path, or empty for a row */
    public WriterFields(String parent, List<Column> columns, List<String> names) {
        this.prefix = parent.isEmpty() ? "" : parent + ".";
        this.columns = columns;
        this.width = Allowance.width(Column.rowType(columns));
        Map<String, Integer> known = new Schema(columns, 0).placesByName();
        List<String> extra = names.stream()
                .filter(name -> !known.containsKey(name))
                .map(name -> prefix + name)
                .toList();
        if (parent.isEmpty()
                && extra.stream().anyMatch(name -> Names.fold(name).matches("_change_(type|sequence_number)"))) {
            throw CoppiceException.notSupported("Change data capture, by _CHANGE_TYPE or _CHANGE_SEQUENCE_NUMBER,");
        }
        if (!extra.isEmpty()) {
            throw new Extra(extra);
        }
        this.places =
                names.stream().mapToInt(name -> known.getOrDefault(name, -1)).toArray();
        for (int field = 0; field < places.length; field++) {
            if (stated.get(places[field])) {
                throw CoppiceException.invalid("The writer's schema has the field " + path(field) + " twice.");
            }
            stated.set(places[field]);
        }
        for (int place = 0; place < columns.size(); place++) {
            Column column = columns.get(place);
            if (!stated.get(place) && column.required() && column.defaultValue() == null) {
                throw CoppiceException.invalid(
                        "The writer's schema lacks the required field " + prefix + column.name() + ".");
            }
        }
    }

    /** Of the column that the writer's field with this index fills. */
    public int place(int field) {
        return places[field];
    }

    public Column column(int field) {
        return columns.get(places[field]);
    }

    public String path(int field) {
        return prefix + column(field).name();
    }

    /** The type of the field's column, or of its elements. */
    public Type itemType(int field) {
        Type type = column(field).type();
        return type instanceof ArrayType array ? array.element() : type;
    }

    /** @param format "proto" or "Arrow" */
    public CoppiceException mismatch(int field, String format, String writerType) {
        Type type = column(field).type();
        return CoppiceException.invalid("The " + format + " field mismatched with BigQuery field at " + path(field)
                + ", the " + format + " field type " + writerType + ", BigQuery field type "
                + (type instanceof ArrayType ? "REPEATED " : "") + FieldTypes.name(type));
    }

    List<Column> columns() {
        return columns;
    }

    BitSet stated() {
        return stated;
    }

    long width() {
        return width;
    }
}
