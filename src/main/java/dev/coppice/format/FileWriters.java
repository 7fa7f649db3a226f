package dev.coppice.format;

import dev.coppice.bucket.ScratchFile;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.format.avro.AvroExport;
import dev.coppice.format.csv.CsvLines;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.option.WriteOptions;
import dev.coppice.format.parquet.ParquetCopy;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.storage.Storage;
import dev.coppice.type.StructType;
import dev.coppice.type.ValueJson;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes rows as users' CSV, JSON lines, Parquet or Avro, in order. Each way closes the rows, and returns their number. */
public final class FileWriters {
    private static final int BUFFER = 1 << 16;

    private final DataDirectory directory;
    private final ParquetCopy parquet;

    public FileWriters(DataDirectory directory, Storage storage, DuckDb duckDb) {
        this.directory = directory;
        this.parquet = new ParquetCopy(storage.scratch(), duckDb);
    }

    public long write(Schema schema, RowStream rows, WriteOptions options, Path file, Progress progress) {
        try (rows) {
            if (options.format() == FileFormat.PARQUET) {
                return parquet.write(schema, rows, options.compression(), file, progress);
            }
            try (OutputStream out = Files.newOutputStream(file)) {
                return write(schema, rows, options, out, progress);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Text and Avro go out as the rows come. The stream is left open. */
    public long write(Schema schema, RowStream rows, WriteOptions options, OutputStream out, Progress progress)
            throws IOException {
        try (rows) {
            if (options.format() == FileFormat.PARQUET) {
                try (ScratchFile file = new ScratchFile(directory)) {
                    long count = write(schema, rows, options, file.path(), progress);
                    Files.copy(file.path(), out);
                    return count;
                }
            }
            if (options.format() == FileFormat.AVRO) {
                return AvroExport.write(schema.columns(), rows, options, out, progress);
            }
            if (options.compression().equals(WriteOptions.NONE)) {
                return writeText(schema, rows, options, out, progress);
            }
            GZIPOutputStream zipped = new GZIPOutputStream(out, BUFFER);
            long count = writeText(schema, rows, options, zipped, progress);
            zipped.finish();
            return count;
        }
    }

    private static long writeText(
            Schema schema, RowStream rows, WriteOptions options, OutputStream out, Progress progress)
            throws IOException {
        Writer text = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8), BUFFER);
        StructType rowType = Column.rowType(schema.columns());
        Function<List<@Nullable Object>, String> lines = row -> ValueJson.of(rowType, row);
        if (options.format() == FileFormat.CSV) {
            CsvLines csv = new CsvLines(schema, options);
            lines = csv::line;
            // Without the mark, Excel reads the file in the system's own encoding.
            text.append(options.forSpreadsheet() ? "\uFEFF" : "").append(options.header() ? csv.header() + "\n" : "");
        }
        long count = 0;
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            progress.check();
            for (int row = 0; row < batch.size(); row++) {
                text.append(lines.apply(batch.row(row))).append('\n');
            }
            count += batch.size();
        }
        text.flush();
        return count;
    }
}
