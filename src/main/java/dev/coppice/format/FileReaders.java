package dev.coppice.format;

import dev.coppice.common.Progress;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.format.avro.AvroFile;
import dev.coppice.format.csv.CsvFormat;
import dev.coppice.format.json.JsonFormat;
import dev.coppice.format.orc.OrcTable;
import dev.coppice.format.parquet.ParquetFormat;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.FormatReader;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.typed.TypedFormat;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads users' CSV, JSON lines, Parquet, Avro and ORC. */
public final class FileReaders {
    /** Files up to this size are previewed from every row. */
    private static final long SMALL_BYTES = 8 << 20;

    private final Supplier<DuckDb> duckDb;

    /** @param duckDb is asked for only if there is Parquet to read */
    public FileReaders(Supplier<DuckDb> duckDb) {
        this.duckDb = duckDb;
    }

    /**
     * Gives the files' rows to a consumer. If a late row shows that the first ones misled, the rows fail, and the consumer
     * is called once more with a schema that suits them all. So it must leave nothing behind when it fails.
     */
    public <T> T read(FileRequest request, Progress progress, Function<FileRows, T> consumer) {
        HiveFolders folders = new HiveFolders(request);
        FileRequest inFiles = request.without(folders.columns());
        ReadAttempt quick = new ReadAttempt(inFiles, progress, false);
        try {
            return consumer.apply(open(quick, folders));
        } catch (RuntimeException e) {
            if (!quick.wasMisled()) {
                throw e;
            }
            return consumer.apply(open(new ReadAttempt(inFiles, progress, true), folders));
        }
    }

    /** What {@link #read} first gives its consumer: the schema of the first rows, which a later row may fail. */
    public FileRows guess(FileRequest request, Progress progress) {
        HiveFolders folders = new HiveFolders(request);
        return open(new ReadAttempt(request.without(folders.columns()), progress, false), folders);
    }

    /** Without rows, and with a schema that suits every row of a text file, as an external table needs. */
    public FilePreview survey(FileRequest request, Progress progress) {
        return preview(request, 0, request.detect() && request.format().isText(), progress);
    }

    /** The schema is final for small files. In large ones, a late value may still widen a column's type. */
    public FilePreview preview(FileRequest request, int limit, Progress progress) {
        return preview(request, limit, request.size() <= SMALL_BYTES, progress);
    }

    private FilePreview preview(FileRequest request, int limit, boolean checksAll, Progress progress) {
        return read(request, progress, files -> {
            List<List<@Nullable Object>> first = new ArrayList<>();
            try (RowStream rows = files.rows()) {
                for (Batch batch = rows.next(); batch != null; batch = first.size() < limit ? rows.next() : null) {
                    for (int row = 0; row < batch.size() && first.size() < limit; row++) {
                        first.add(batch.row(row));
                    }
                }
                if (checksAll || (limit == 0 && !files.repeatedKeys().isEmpty())) {
                    rows.drain();
                }
            }
            return files.preview(first);
        });
    }

    private FileRows open(ReadAttempt reading, HiveFolders folders) {
        reading.begin("Detecting the schema");
        FormatReader format = switch (reading.request().format()) {
            case CSV -> new CsvFormat(reading);
            case NEWLINE_DELIMITED_JSON -> new JsonFormat(reading);
            case PARQUET -> new ParquetFormat(duckDb.get(), reading);
            case AVRO -> new TypedFormat(reading, file -> new AvroFile(file, reading));
            case ORC -> new TypedFormat(reading, file -> new OrcTable(file, reading));
        };
        return new FileRows(reading, format, folders);
    }
}
