package dev.coppice.format.parquet;

import dev.coppice.bucket.SourceFile;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.FormatReader;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.typed.FieldNames;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.vector.RowStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.schema.MessageType;

/** Reads Parquet files with DuckDB. Columns match by name. A detected schema is the last file's, widened to suit the rest. */
public final class ParquetFormat implements FormatReader {
    private final DuckDb duckDb;
    private final ReadAttempt reading;
    private final List<Column> columns;

    public ParquetFormat(DuckDb duckDb, ReadAttempt reading) {
        this.duckDb = duckDb;
        this.reading = reading;
        FileRequest request = reading.request();
        this.columns = request.detect() ? detect(request) : request.schema().columns();
    }

    private List<Column> detect(FileRequest request) {
        List<Column> found = List.of();
        Set<MessageType> seen = new HashSet<>();
        for (SourceFile source : request.schemaFiles()) {
            reading.progress().check();
            ParquetFile file = new ParquetFile(source);
            if (seen.add(file.schema())) {
                found = widen(found, file, request.schema());
            }
        }
        return found;
    }

    /** The columns found so far, made to suit one more file. Those of the table keep their types. */
    private List<Column> widen(List<Column> found, ParquetFile file, Schema table) {
        List<String> names = ParquetNames.of(
                file.schema(),
                Column.rowType(
                        Stream.concat(found.stream(), table.columns().stream()).toList()));
        Schema before = Schema.of(found);
        List<Column> known = Stream.concat(
                        found.stream(),
                        names.stream()
                                .filter(name -> before.column(name).isEmpty())
                                .flatMap(name -> table.column(name).stream()))
                .toList();
        // Only its values can show that a list has NULL elements, which an array cannot.
        boolean infersLists = reading.options().typed().listInference() && reading.mayGuess();
        return new ParquetColumns(file, reading, infersLists, true)
                .columns(names, Column.rowType(known)).stream()
                        .map(named -> table.column(named.name())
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
        List<String> names = ParquetNames.of(file.schema(), Column.rowType(columns));
        Schema known = Schema.of(columns);
        names.stream()
                .filter(name -> known.column(name).isEmpty())
                .forEach(name -> reading.note(FieldNames.leftOut(source, name)));
        return new ParquetRows(
                        duckDb,
                        reading,
                        file,
                        names,
                        wanted.stream().map(columns::get).toList())
                .onClose(() -> reading.advance(source.size()));
    }
}
