package dev.coppice.format;

import dev.coppice.bucket.SourceFile;
import dev.coppice.format.read.ColumnMapping;
import dev.coppice.format.read.FormatReader;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams the rows of users' files, once their schema is settled. */
public final class FileRows {
    private final ReadAttempt reading;
    private final FormatReader format;
    private final HiveFolders folders;
    private final Schema inFiles;
    private final Schema found;
    private final @Nullable MappedColumns mapped;

    FileRows(ReadAttempt reading, FormatReader format, HiveFolders folders) {
        this.reading = reading;
        this.format = format;
        this.folders = folders;
        List<Column> own = format.columns().stream()
                .filter(column ->
                        Schema.of(folders.columns()).column(column.name()).isEmpty())
                .toList();
        if (own.isEmpty()) {
            throw ReadAttempt.failure("Schema has no fields: "
                    + reading.request().files().get(0).name() + " has no rows to detect them from.");
        }
        this.inFiles = Schema.of(own);
        this.found = Schema.of(
                Stream.concat(own.stream(), folders.columns().stream()).toList());
        ColumnMapping mapping = reading.request().mapping();
        this.mapped = mapping.isNone() ? null : new MappedColumns(mapping, found);
        if (mapped != null) {
            mapped.notes().forEach(reading::note);
        }
    }

    public Schema schema() {
        return mapped == null ? found : mapped.schema();
    }

    public RowStream rows() {
        return rowsOf(reading.request().files());
    }

    /** Those of some of the request's files. */
    public RowStream rowsOf(List<SourceFile> files) {
        RowStream rows = rows(files, found.columns());
        return mapped == null ? rows : rows.map(mapped::arrange);
    }

    /** @param columns any of those found before a mapping, by name, and {@link Column#FILE_NAME} */
    public RowStream rows(List<Column> columns) {
        return rows(reading.request().files(), columns);
    }

    private RowStream rows(List<SourceFile> files, List<Column> columns) {
        reading.begin("Reading files");
        return RowStream.concat(files.stream()
                .map(file -> (Supplier<RowStream>) () -> rowsOf(file, columns))
                .toList());
    }

    private RowStream rowsOf(SourceFile file, List<Column> columns) {
        Map<String, Integer> read = Schema.of(format.columns()).placesByName();
        Schema inFolders = Schema.of(folders.columns());
        List<Integer> wanted = new ArrayList<>();
        List<Function<Batch, Vector>> makers = new ArrayList<>();
        for (Column column : columns) {
            if (column.equals(Column.FILE_NAME)
                    || inFolders.column(column.name()).isPresent()) {
                Object value = column.equals(Column.FILE_NAME) ? file.name() : folders.valueOf(column, file);
                makers.add(batch -> Vector.of(column.type(), Collections.nCopies(batch.size(), value)));
            } else {
                int place = wanted.size();
                wanted.add(Objects.requireNonNull(read.get(column.name())));
                makers.add(batch -> batch.columns().get(place));
            }
        }
        List<Column> repeated = repeatedKeys();
        int firstRepeated = wanted.size();
        repeated.forEach(column -> wanted.add(column.id() - 1));
        return format.rows(file, wanted).map(batch -> {
            for (int i = 0; i < repeated.size(); i++) {
                folders.checkAgrees(repeated.get(i), batch.columns().get(firstRepeated + i), batch.size(), file);
            }
            return new Batch(
                    batch.size(),
                    makers.stream().map(maker -> maker.apply(batch)).toList());
        });
    }

    /** The files' own columns that have the names of their folders' keys. */
    List<Column> repeatedKeys() {
        Schema inFolders = Schema.of(folders.columns());
        return Schema.of(format.columns()).columns().stream()
                .filter(column -> inFolders.column(column.name()).isPresent())
                .toList();
    }

    /** What the user should know of how the files were read, so far. */
    public List<String> notes() {
        return reading.notes();
    }

    /** The rows that were passed over under {@code max_bad_records}, so far. */
    public long badRows() {
        return reading.badRows();
    }

    FilePreview preview(List<List<@Nullable Object>> first) {
        return new FilePreview(
                schema(),
                first,
                notes(),
                format.detectedOptions(),
                reading.request().format(),
                inFiles,
                folders.columns());
    }
}
