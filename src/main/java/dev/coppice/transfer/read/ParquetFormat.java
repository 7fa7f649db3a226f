package dev.coppice.transfer.read;

import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.engine.duckdb.DuckDbText;
import dev.coppice.model.Batch;
import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.RowStream;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Schema;
import dev.coppice.model.Type;
import dev.coppice.model.text.ValueJson;
import dev.coppice.transfer.SourceFile;
import dev.coppice.transfer.read.ParquetColumns.Named;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Reads Parquet files with DuckDB. As in BigQuery, the last file by name sets the schema, and columns match by name. */
final class ParquetFormat implements FormatReader {
    private final DuckDb duckDb;
    private final Reading reading;
    private final List<Column> columns;

    ParquetFormat(DuckDb duckDb, Reading reading) {
        this.duckDb = duckDb;
        this.reading = reading;
        FileRequest request = reading.request();
        this.columns = request.detect() ? detect(request) : request.schema().columns();
    }

    private List<Column> detect(FileRequest request) {
        SourceFile last = Collections.max(request.files(), Comparator.comparing(SourceFile::name));
        MessageType schema = ParquetFooter.schemaOf(last);
        List<Column> known = schema.getFields().stream()
                .flatMap(field -> request.schema().column(ParquetColumns.nameOf(field)).stream())
                .toList();
        // Only its values can show that a list has NULL elements, which an array cannot.
        boolean infersLists = reading.options().parquet().listInference() && reading.mayGuess();
        return new ParquetColumns(last, reading.options(), infersLists, true)
                .columns(schema, ValueJson.rowType(known)).stream()
                        .map(named -> request.schema()
                                .column(named.name())
                                .filter(column ->
                                        column.type().equals(named.value().type()))
                                .orElseGet(() ->
                                        Column.of(0, named.name(), named.value().type())))
                        .toList();
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public RowStream rows(SourceFile file, List<Integer> wanted) {
        List<Column> chosen = wanted.stream().map(columns::get).toList();
        MessageType schema = ParquetFooter.schemaOf(file);
        noteLeftOut(file, schema);
        List<Named> values =
                new ParquetColumns(file, reading.options(), false, false).columns(schema, ValueJson.rowType(chosen));
        String select = values.isEmpty()
                ? "true"
                : values.stream().map(named -> named.value().sql()).collect(Collectors.joining(", "));
        String aliases = IntStream.range(0, schema.getFieldCount())
                .mapToObj(ParquetColumns::alias)
                .collect(Collectors.joining(", "));
        String sql = "SELECT " + select + " FROM read_parquet(" + DuckDbText.path(file.path())
                + ", hive_partitioning = false) t(" + aliases + ")";
        List<Type> types =
                chosen.isEmpty() ? List.of(ScalarType.BOOL) : Schema.of(chosen).types();
        RowStream rows = naming(file, schema, () -> duckDb.query(sql, types, reading.progress()));
        RowStream named = new RowStream() {
            @Override
            public @Nullable Batch next() {
                return naming(file, schema, rows::next);
            }
        };
        return named.map(new ParquetChecks(file, chosen, reading))
                .onClose(rows::close)
                .onClose(() -> reading.advance(file.size()));
    }

    /** Detection has seen only one file, and must not lose another's columns silently. */
    private void noteLeftOut(SourceFile file, MessageType schema) {
        Schema known = Schema.of(columns);
        for (var field : schema.getFields()) {
            if (known.column(ParquetColumns.nameOf(field)).isEmpty()) {
                reading.note("The column " + field.getName() + " of " + file.name()
                        + " is not in the schema, and is left out.");
            }
        }
    }

    private <T extends @Nullable Object> T naming(SourceFile file, MessageType schema, Supplier<T> step) {
        try {
            return step.get();
        } catch (CoppiceException e) {
            reading.progress().check();
            String unsigned = schema.getColumns().stream()
                    .filter(column ->
                            ParquetScalars.describe(column.getPrimitiveType()).equals("INTEGER(64,false)"))
                    .map(column -> String.join(".", column.getPath()))
                    .collect(Collectors.joining(", "));
            if (e.text().toLowerCase(Locale.ROOT).contains("overflow") && !unsigned.isEmpty()) {
                throw Reading.failure(file.name() + ", column " + unsigned
                        + ": A UINT_64 is too large for INT64. Load it as NUMERIC.");
            }
            throw switch (e.reason()) {
                case INVALID, INVALID_QUERY ->
                    Reading.failure(file.name() + " is damaged, or has a value that its column's type cannot hold.");
                default -> e;
            };
        }
    }
}
