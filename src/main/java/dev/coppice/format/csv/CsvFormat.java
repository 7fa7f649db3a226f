package dev.coppice.format.csv;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.detect.FormatTally;
import dev.coppice.format.detect.Spellings;
import dev.coppice.format.detect.ValueFormat;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.format.read.Conventions;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.FormatReader;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.format.read.ReadOptions.Match;
import dev.coppice.format.read.TextRows;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.vector.RowStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Settles the columns of CSV files, and how each spells its values. */
public final class CsvFormat implements FormatReader {
    private final ReadAttempt reading;
    private final CsvLayout layout;
    private final CsvFiles files;
    private final Conventions conventions;
    private final List<Column> columns = new ArrayList<>();
    private final List<CsvFields.Field> fields = new ArrayList<>();

    public CsvFormat(ReadAttempt reading) {
        this.reading = reading;
        FileRequest request = reading.request();
        CsvSample sample = CsvSample.take(request.files().get(0), reading);
        this.layout = CsvLayout.of(sample, reading);
        this.files = new CsvFiles(
                reading,
                layout,
                request.detect() ? untypedColumns() : Schema.of(request.schema().columns()));
        List<Optional<Column>> known = request.detect() ? knownColumns() : givenColumns();
        List<FormatTally> tallies = known.stream().map(this::tally).toList();
        observe(tallies);

        // Where the comma marks decimals, spreadsheets separate fields with semicolons.
        this.conventions = new Conventions(
                tallies, !request.detect() || !layout.delimiter().startsWith(";"), reading);
        ColumnNames names = new ColumnNames();
        for (int place = 0; place < known.size(); place++) {
            add(place, known.get(place), tallies.get(place), names);
        }
        if (request.detect()) {
            noteLayout(sample);
        }
    }

    /** What the first file calls its columns. */
    private Schema untypedColumns() {
        ColumnNames names = new ColumnNames();
        return Schema.of(IntStream.range(0, layout.width())
                .mapToObj(place -> Column.of(0, names.claim(name(place, ScalarType.STRING)), ScalarType.STRING))
                .toList());
    }

    private List<Optional<Column>> givenColumns() {
        return reading.request().schema().columns().stream().map(Optional::of).toList();
    }

    /** The column that the user has already described for each field, if any. */
    private List<Optional<Column>> knownColumns() {
        if (!reading.request().mapping().isNone()) {
            return ColumnNames.find(
                    reading.request().schema(),
                    IntStream.range(0, layout.width()).mapToObj(this::label).toList());
        }
        ReadOptions.Csv options = reading.options().csv();
        List<Optional<Column>> byPlace = givenColumns();
        boolean sameWidth = byPlace.size() == layout.width();
        if (layout.labels().isEmpty() || (sameWidth && options.match() == Match.POSITION)) {
            return sameWidth ? byPlace : Collections.nCopies(layout.width(), Optional.empty());
        }
        List<Optional<Column>> byName = ColumnNames.find(reading.request().schema(), layout.labels());
        // As in BigQuery, a header that the user asks to skip may call the table's columns what it likes.
        boolean renamed = sameWidth
                && options.match() == null
                && options.skipLeadingRows() != null
                && IntStream.range(0, layout.width())
                        .allMatch(i -> byName.get(i).isEmpty() || byName.get(i).equals(byPlace.get(i)));
        return renamed ? byPlace : byName;
    }

    private FormatTally tally(Optional<Column> known) {
        Spellings spellings = reading.options().spellings();
        return new FormatTally(
                known.map(column -> spellings.declared(scalar(column))).orElseGet(spellings::detectable));
    }

    private static ScalarType scalar(Column column) {
        if (column.type() instanceof ScalarType scalar) {
            return scalar;
        }
        throw CoppiceException.invalid("Cannot load CSV data with a nested schema. Field: " + column.name());
    }

    private void observe(List<FormatTally> tallies) {
        AtomicLong rows = new AtomicLong();
        BooleanSupplier hasSeenEnough = () -> reading.hasSeenEnough(rows.get());
        for (SourceFile file : reading.request().files()) {
            if (hasSeenEnough.getAsBoolean()) {
                return;
            }
            CsvFiles.Placed placed = files.place(file);
            CsvFields values = new CsvFields(placed, reading, List.of());
            try (CsvBody body = new CsvBody(file, placed.layout(), false, reading)) {
                body.observe(
                        (record, last) -> {
                            rows.incrementAndGet();
                            values.observe(record, last, tallies);
                        },
                        hasSeenEnough);
            }
        }
    }

    private void add(int place, Optional<Column> known, FormatTally tally, ColumnNames names) {
        String label = label(place);
        ValueFormat form = conventions.choose(
                known.map(Column::name)
                        .orElse(label.isEmpty() ? Integer.toString(place + 1) : ColumnNames.clean(label)),
                tally);
        Column column = known.orElseGet(() -> Column.of(0, name(place, form.type()), form.type()));
        columns.add(column.withName(names.claim(column.name())));
        fields.add(new CsvFields.Field(
                column, form, known.isEmpty() && tally.first().isEmpty()));
    }

    private String label(int place) {
        return layout.labels().isEmpty() ? "" : layout.labels().get(place);
    }

    private String name(int place, ScalarType type) {
        return label(place).isEmpty() ? ColumnNames.generated(type, place) : ColumnNames.clean(label(place));
    }

    private void noteLayout(CsvSample sample) {
        ReadOptions.Csv options = reading.options().csv();
        if (options.delimiter() == null && layout.delimiter().endsWith(" ")) {
            reading.note("The spaces around fields are dropped. To keep them, set field_delimiter to "
                    + ReadAttempt.quote(layout.delimiter().substring(0, 1)) + ".");
        }
        if (options.skipLeadingRows() != null) {
            return;
        }
        if (layout.labels().isEmpty()) {
            reading.note("No header was detected. If the first row names the columns, set skip_leading_rows to 1.");
        } else if (layout.skipped() > 1) {
            reading.note("Row " + layout.skipped() + " is the header, and the rows above it are skipped.");
        } else if (sample.rows().size() == 1
                || layout.labels().stream().anyMatch(CsvHeader::isValue)
                || (options.assumeHeader()
                        && columns.stream().allMatch(column -> column.type() == ScalarType.STRING))) {
            reading.note("The first row is taken for the header. If it holds values, set skip_leading_rows to 0.");
        }
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public RowStream rows(SourceFile file, List<Integer> wanted) {
        List<Type> types = columns.stream().map(Column::type).toList();
        CsvFiles.Placed placed = files.place(file);
        CsvFields values = new CsvFields(placed, reading, fields);
        CsvBody body = new CsvBody(file, placed.layout(), values.takesEmptyLines(), reading);
        return new TextRows<>(file, body, values::parse, types, wanted, reading);
    }

    @Override
    public Map<String, String> detectedOptions() {
        Map<String, String> options = new HashMap<>(conventions.provenOptions());
        options.put("field_delimiter", layout.delimiter());
        options.put("skip_leading_rows", Long.toString(layout.skipped()));
        if (!layout.labels().isEmpty()) {
            options.put("source_column_match", Match.NAME.name());
        }
        return options;
    }
}
