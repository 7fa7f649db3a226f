package dev.coppice.transfer.read;

import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Names;
import dev.coppice.model.RowStream;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Schema;
import dev.coppice.model.Type;
import dev.coppice.transfer.SourceFile;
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
final class CsvFormat implements FormatReader {
    private final Reading reading;
    private final CsvLayout layout;
    private final CsvFields fields;
    private final Conventions conventions;
    private final List<Column> columns = new ArrayList<>();
    private final List<CsvFields.Field> placed = new ArrayList<>();

    CsvFormat(Reading reading) {
        this.reading = reading;
        FileRequest request = reading.request();
        SourceFile first = request.files().get(0);
        this.layout = CsvLayout.of(CsvSample.take(first, reading), reading);
        this.fields = new CsvFields(layout, reading, placed);

        List<Optional<Column>> known = knownColumns();
        List<FormTally> tallies = known.stream().map(this::tally).toList();
        observe(tallies);
        // Where the comma marks decimals, spreadsheets separate fields with semicolons.
        this.conventions = new Conventions(
                tallies, !request.detect() || !layout.delimiter().startsWith(";"), reading);
        ColumnNames names = new ColumnNames();
        for (int place = 0; place < layout.width(); place++) {
            if (known.get(place).isPresent() || request.detect()) {
                add(place, known.get(place), tallies.get(place), names);
            } else if (!reading.options().ignoreUnknownValues()) {
                throw Reading.failure("The header of " + first.name() + " has " + Reading.quote(label(place))
                        + ", which the schema lacks. Set ignore_unknown_values to leave it out.");
            }
        }
        if (!request.detect()) {
            request.schema().columns().stream()
                    .filter(column -> !known.contains(Optional.of(column)))
                    .forEach(columns::add);
        }
        noteLayout();
    }

    /** The column that the user has already described for each field, if any. */
    private List<Optional<Column>> knownColumns() {
        FileRequest request = reading.request();
        Schema schema = request.schema();
        List<Optional<Column>> byPlace =
                schema.columns().stream().map(Optional::of).toList();
        boolean sameWidth = byPlace.size() == layout.width();
        if (layout.labels().isEmpty()) {
            return sameWidth ? byPlace : Collections.nCopies(layout.width(), Optional.empty());
        }
        List<Optional<Column>> byName = layout.labels().stream()
                .map(label -> ColumnNames.find(schema, label))
                .toList();
        // As in BigQuery, a header that the user asks to skip may call the table's columns what it likes.
        boolean renamed = sameWidth
                && request.detect()
                && reading.options().csv().skipLeadingRows() != null
                && IntStream.range(0, layout.width())
                        .allMatch(i -> byName.get(i).isEmpty() || byName.get(i).equals(byPlace.get(i)));
        return renamed ? byPlace : byName;
    }

    private FormTally tally(Optional<Column> known) {
        Spellings spellings = reading.options().spellings();
        return new FormTally(
                known.map(column -> spellings.declared(scalar(column))).orElseGet(spellings::detectable));
    }

    private static ScalarType scalar(Column column) {
        if (column.type() instanceof ScalarType scalar) {
            return scalar;
        }
        throw CoppiceException.invalid("Cannot load CSV data with a nested schema. Field: " + column.name());
    }

    private void observe(List<FormTally> tallies) {
        AtomicLong rows = new AtomicLong();
        BooleanSupplier hasSeenEnough = () -> reading.hasSeenEnough(rows.get());
        for (SourceFile file : reading.request().files()) {
            if (hasSeenEnough.getAsBoolean()) {
                return;
            }
            try (CsvBody body = new CsvBody(file, layout, reading)) {
                body.observe(
                        record -> {
                            rows.incrementAndGet();
                            fields.observe(record, tallies);
                        },
                        hasSeenEnough);
            }
        }
    }

    private void add(int place, Optional<Column> known, FormTally tally, ColumnNames names) {
        String label = label(place);
        String name = known.map(Column::name).orElse(label.isEmpty() ? "" : ColumnNames.clean(label));
        Form form = conventions.choose(name.isEmpty() ? Integer.toString(place + 1) : name, tally);
        Column column = known.orElseGet(
                () -> Column.of(0, name.isEmpty() ? generatedName(form.type(), place) : name, form.type()));
        columns.add(column.withName(names.claim(column.name())));
        placed.add(new CsvFields.Field(
                place, column, form, known.isEmpty() && tally.first().isEmpty()));
    }

    private String label(int place) {
        return layout.labels().isEmpty() ? "" : layout.labels().get(place);
    }

    private static String generatedName(ScalarType type, int place) {
        return (type == ScalarType.FLOAT64 ? "double" : Names.fold(type.name())) + "_field_" + place;
    }

    private void noteLayout() {
        if (!reading.request().detect() || reading.options().csv().skipLeadingRows() != null) {
            return;
        }
        if (layout.labels().isEmpty()) {
            reading.note("No header was detected. If the first row names the columns, set skip_leading_rows to 1.");
        } else if (layout.skipped() > 1) {
            reading.note("Row " + layout.skipped() + " is the header, and the rows above it are skipped.");
        }
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public RowStream rows(SourceFile file, List<Integer> wanted) {
        List<Type> types = columns.stream().map(Column::type).toList();
        return new TextRows<>(file, new CsvBody(file, layout, reading), fields::parse, types, wanted, reading);
    }

    @Override
    public Map<String, String> detectedOptions() {
        Map<String, String> options = new HashMap<>(conventions.provenOptions());
        options.put("field_delimiter", layout.delimiter());
        options.put("skip_leading_rows", Long.toString(layout.skipped()));
        options.put("skip_empty_rows", "true");
        return options;
    }
}
