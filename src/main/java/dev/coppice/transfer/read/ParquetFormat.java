package dev.coppice.transfer.read;

import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.model.Column;
import dev.coppice.model.RowStream;
import dev.coppice.model.Schema;
import dev.coppice.model.text.ValueJson;
import dev.coppice.transfer.SourceFile;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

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
        ParquetFile last = new ParquetFile(Collections.max(request.files(), Comparator.comparing(SourceFile::name)));
        List<String> names = ParquetNames.of(
                last.schema(), ValueJson.rowType(request.schema().columns()));
        List<Column> known = names.stream()
                .flatMap(name -> request.schema().column(name).stream())
                .toList();
        // Only its values can show that a list has NULL elements, which an array cannot.
        boolean infersLists = reading.options().parquet().listInference() && reading.mayGuess();
        return new ParquetColumns(last, reading, infersLists, true)
                .columns(names, ValueJson.rowType(known)).stream()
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
    public RowStream rows(SourceFile source, List<Integer> wanted) {
        ParquetFile file = new ParquetFile(source);
        List<String> names = ParquetNames.of(file.schema(), ValueJson.rowType(columns));
        Schema known = Schema.of(columns);
        names.stream()
                .filter(name -> known.column(name).isEmpty())
                .forEach(name -> reading.note(ParquetColumns.leftOut(file, name)));
        return new ParquetRows(
                        duckDb,
                        reading,
                        file,
                        names,
                        wanted.stream().map(columns::get).toList())
                .onClose(() -> reading.advance(source.size()));
    }
}
