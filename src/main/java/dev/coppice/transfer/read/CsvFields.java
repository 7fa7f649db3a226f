package dev.coppice.transfer.read;

import dev.coppice.model.Column;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a CSV file's rows as values. */
final class CsvFields {
    private final CsvLayout layout;
    private final Reading reading;
    private final ReadOptions.Csv options;
    private final List<Field> fields;
    private final boolean emptyIsNull;
    private final boolean hasMarker;
    private final BitSet markerLengths = new BitSet();

    /** @param unseen whether its column is STRING only because detection met no value in it */
    record Field(int place, Column column, Form form, boolean unseen) {}

    CsvFields(CsvLayout layout, Reading reading, List<Field> fields) {
        this.layout = layout;
        this.reading = reading;
        this.options = reading.options().csv();
        this.fields = fields;
        this.emptyIsNull = options.nullMarkers().contains("");
        this.hasMarker = !options.nullMarkers().equals(Set.of(""));
        options.nullMarkers().forEach(marker -> markerLengths.set(marker.length()));
    }

    void observe(CsvRecord record, List<FormTally> tallies) {
        if (misshapen(record) != null) {
            return;
        }
        for (int place = 0; place < Math.min(record.size(), layout.width()); place++) {
            String text = record.field(place);
            if (text != null && !text.isBlank() && !isMarker(text)) {
                tallies.get(place).observe(text, record.line());
            }
        }
    }

    /** The columns that no field gives are NULL. */
    void parse(CsvRecord record, VectorBuilder[] columns, int row) {
        String problem = misshapen(record);
        if (problem != null) {
            throw new BadRow(record.line(), problem);
        }
        for (int i = 0; i < columns.length; i++) {
            if (i >= fields.size()) {
                columns[i].set(row, null);
            } else if (!readPlain(record, fields.get(i), columns[i], row)) {
                columns[i].set(row, checkedValue(record, fields.get(i)));
            }
        }
    }

    private boolean readPlain(CsvRecord record, Field field, VectorBuilder column, int row) {
        if (field.place >= record.size() || field.unseen) {
            return false;
        }
        int from = record.startOf(field.place);
        int to = record.startOf(field.place + 1);
        return from < to
                && !(hasMarker && markerLengths.get(to - from))
                && PlainValues.read(field.form, record.text(), from, to, column, row);
    }

    private @Nullable Object checkedValue(CsvRecord record, Field field) {
        Object value = field.place < record.size() ? value(record, field) : null;
        if (value == null && field.column.required()) {
            throw bad(record, field, "Required column value is missing.");
        }
        return value;
    }

    private @Nullable String misshapen(CsvRecord record) {
        if (record.size() < layout.width() && !options.allowJaggedRows()) {
            return "CSV table references column position " + (layout.width() - 1) + ", but line contains only "
                    + record.size() + " columns, starting with " + Reading.quote(record.bare(0))
                    + ". Set allow_jagged_rows to read the rest as NULL.";
        }
        if (record.size() > layout.width()
                && record.extent() > layout.width()
                && !reading.options().ignoreUnknownValues()) {
            return "Too many values in line. Found " + record.size() + " column(s) when expected " + layout.width()
                    + ". A field that holds " + Reading.quote(layout.delimiter()) + " needs quotes.";
        }
        return null;
    }

    private boolean isMarker(String text) {
        return hasMarker && options.nullMarkers().contains(text);
    }

    private @Nullable Object value(CsvRecord record, Field field) {
        String written = record.field(field.place);
        String text = written == null ? "" : written;
        if (text.isEmpty() ? isNull(field.form, written != null) : isMarker(text)) {
            return null;
        }
        if (field.unseen && !text.isBlank()) {
            throw bad(record, field, "The column was taken for an empty one.");
        }
        Object value = field.form.read(text);
        if (value == null && (text.isEmpty() || !text.isBlank())) {
            throw bad(record, field, BadRow.unparsed(text, field.form) + advice(record, field));
        }
        return value;
    }

    /** With a null marker of the user's, BigQuery takes an empty field for empty text, and refuses it for other types. */
    private boolean isNull(Form form, boolean quoted) {
        if (form.isText()) {
            return emptyIsNull && (!quoted || layout.quotesEverything());
        }
        return emptyIsNull || !form.declared();
    }

    private String advice(CsvRecord record, Field field) {
        String text = record.bare(field.place);
        if (record.line() == layout.unitsLine() || CsvBody.isTotals(record)) {
            return " The row looks like one of " + (CsvBody.isTotals(record) ? "totals" : "units")
                    + ". Remove it, or set max_bad_records to pass over it.";
        }
        boolean header = record.line() == 1 || ColumnNames.clean(text).equalsIgnoreCase(field.column.name());
        return header
                ? " If the row is a header, set skip_leading_rows to " + record.line() + "."
                : Reading.advice(text);
    }

    private static BadRow bad(CsvRecord record, Field field, String problem) {
        return new BadRow(record.line(), (field.place + 1) + " (" + field.column.name() + ")", problem);
    }
}
