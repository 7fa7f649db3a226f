package dev.coppice.format.csv;

import com.google.common.primitives.Ints;
import dev.coppice.format.detect.FormatTally;
import dev.coppice.format.detect.PlainValues;
import dev.coppice.format.detect.ValueFormat;
import dev.coppice.format.read.BadRow;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.metadata.Column;
import dev.coppice.vector.VectorBuilder;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a CSV file's rows as values. */
final class CsvFields {
    private final CsvLayout layout;
    private final int[] places;
    private final ReadAttempt reading;
    private final ReadOptions.Csv options;
    private final List<Field> fields;
    private final boolean emptyIsNull;
    private final boolean hasMarker;
    private final BitSet markerLengths = new BitSet();

    /** @param unseen whether its column is STRING only because detection met no value in it */
    record Field(Column column, ValueFormat form, boolean unseen) {}

    CsvFields(CsvFiles.Placed placed, ReadAttempt reading, List<Field> fields) {
        this.layout = placed.layout();
        this.places = Ints.toArray(placed.places());
        this.reading = reading;
        this.options = reading.options().csv();
        this.fields = fields;
        this.emptyIsNull = options.nullMarkers().contains("");
        this.hasMarker = !options.nullMarkers().equals(Set.of(""));
        options.nullMarkers().forEach(marker -> markerLengths.set(marker.length()));
    }

    /** In a file of one column, that is how a NULL is written. */
    boolean takesEmptyLines() {
        return layout.width() == 1 && emptyIsNull && fields.stream().noneMatch(field -> field.column.required());
    }

    void observe(CsvRecord record, boolean last, List<FormatTally> tallies) {
        if (misshapen(record) != null) {
            return;
        }
        for (int column = 0; column < places.length; column++) {
            int place = places[column];
            String text = has(record, place) ? record.field(place) : null;
            if (text == null || text.isBlank() || isMarker(text)) {
                continue;
            }
            FormatTally tally = tallies.get(column);
            if (isCaption(record, last, place, tally)) {
                tally.observeCaption(text, record.line());
            } else {
                tally.observe(text, record.line());
            }
        }
    }

    /** A unit, or the word Total, must not turn a column into text. Where it does not fit, its row is a bad one. */
    private boolean isCaption(CsvRecord record, boolean last, int place, FormatTally tally) {
        CsvHeader.Units units = layout.units();
        if (units != null && layout.isUnits(record)) {
            return units.likely() && units.places().contains(place);
        }
        return last
                && mayBeTotals(record)
                && record.filled().findFirst().orElseThrow() == place
                && tally.first().isPresent();
    }

    private boolean mayBeTotals(CsvRecord record) {
        return options.skipTrailingRows() == null && CsvBody.isTotals(record);
    }

    private static boolean has(CsvRecord record, int place) {
        return place != CsvFiles.ABSENT && place < record.size();
    }

    /** The columns that no field gives are NULL. */
    void parse(CsvRecord record, VectorBuilder[] columns, int row) {
        String problem = misshapen(record);
        if (problem != null) {
            throw new BadRow(record.line(), problem + adviceOnRow(record));
        }
        for (int i = 0; i < columns.length; i++) {
            if (!readPlain(record, places[i], fields.get(i), columns[i], row)) {
                columns[i].set(row, checkedValue(record, places[i], fields.get(i)));
            }
        }
    }

    private boolean readPlain(CsvRecord record, int place, Field field, VectorBuilder column, int row) {
        if (!has(record, place) || field.unseen) {
            return false;
        }
        int from = record.startOf(place);
        int to = record.startOf(place + 1);
        return from < to
                && !(hasMarker && markerLengths.get(to - from))
                && PlainValues.read(field.form, record.text(), from, to, column, row);
    }

    private @Nullable Object checkedValue(CsvRecord record, int place, Field field) {
        Object value = has(record, place) ? value(record, place, field) : null;
        if (value == null && field.column.required()) {
            throw bad(record, place, field, "Required column value is missing." + adviceOnRow(record));
        }
        return value;
    }

    private @Nullable String misshapen(CsvRecord record) {
        if (record.size() < layout.width() && !options.allowJaggedRows()) {
            return "CSV table references column position " + (layout.width() - 1) + ", but line contains only "
                    + record.size() + " columns, starting with " + ReadAttempt.quote(record.bare(0))
                    + ". Set allow_jagged_rows to read the rest as NULL.";
        }
        if (record.size() > layout.width()
                && record.extent() > layout.width()
                && !reading.options().ignoreUnknownValues()) {
            return "Too many values in line. Found " + record.size() + " column(s) when expected " + layout.width()
                    + ". A field that holds " + ReadAttempt.quote(layout.delimiter()) + " needs quotes.";
        }
        return null;
    }

    private boolean isMarker(String text) {
        return hasMarker && options.nullMarkers().contains(text);
    }

    private @Nullable Object value(CsvRecord record, int place, Field field) {
        String written = record.field(place);
        String text = written == null ? "" : written;
        if (text.isEmpty() ? isNull(field.form, written != null) : isMarker(text)) {
            return null;
        }
        if (field.unseen && !text.isBlank()) {
            throw bad(record, place, field, "The column was taken for an empty one.");
        }
        Object value = field.form.read(text);
        if (value == null && (text.isEmpty() || !text.isBlank())) {
            throw bad(record, place, field, BadRow.unparsed(text, field.form) + advice(record, place, field));
        }
        return value;
    }

    /** With a null marker of the user's, BigQuery takes an empty field for empty text, and refuses it for other types. */
    private boolean isNull(ValueFormat form, boolean quoted) {
        if (form.isText()) {
            return emptyIsNull && (!quoted || layout.quotesEverything());
        }
        return emptyIsNull || !form.declared();
    }

    private String advice(CsvRecord record, int place, Field field) {
        String text = record.bare(place);
        if (!adviceOnRow(record).isEmpty()) {
            return adviceOnRow(record);
        }
        if (record.line() == 1 || ColumnNames.clean(text).equalsIgnoreCase(field.column.name())) {
            return " If the row is a header, set skip_leading_rows to " + record.line() + ".";
        }
        boolean underHeader = layout.skipped() > 0 && record.line() == layout.skipped() + 1 && CsvHeader.isUnit(text);
        return underHeader ? " The row" + CsvBody.UNITS + "." : ReadAttempt.advice(text);
    }

    private String adviceOnRow(CsvRecord record) {
        String keep = reading.request().detect() ? ", or to 0 to load it as values." : ".";
        if (layout.isUnits(record)) {
            return " The row" + CsvBody.UNITS + keep;
        }
        if (mayBeTotals(record)) {
            return " The row" + CsvBody.TOTALS + keep;
        }
        return record.extent() == 0 ? " The row is empty. Set skip_empty_rows to leave out such rows." : "";
    }

    private static BadRow bad(CsvRecord record, int place, Field field, String problem) {
        String name = field.column.name();
        return new BadRow(record.line(), place == CsvFiles.ABSENT ? name : (place + 1) + " (" + name + ")", problem);
    }
}
