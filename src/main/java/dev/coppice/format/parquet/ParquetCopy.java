package dev.coppice.format.parquet;

import dev.coppice.common.Progress;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.engine.duckdb.DuckDbErrors;
import dev.coppice.engine.duckdb.DuckDbText;
import dev.coppice.format.option.WriteOptions;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.storage.PendingWrite;
import dev.coppice.storage.Storage;
import dev.coppice.storage.scan.ScanFiles;
import dev.coppice.type.Values;
import dev.coppice.vector.RowStream;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;

/** Writes rows as a table's files would hold them, and has DuckDB join those into one, with the codec that was asked for. */
public record ParquetCopy(Storage scratch, DuckDb duckDb) {

    public long write(Schema schema, RowStream rows, String compression, Path target, Progress progress)
            throws IOException {
        WideDecimals decimals = new WideDecimals(schema);
        long count = copy(decimals.asBytes(), rows.map(decimals::encode), compression, target, progress);
        decimals.label(target);
        return count;
    }

    private long copy(Schema schema, RowStream rows, String compression, Path target, Progress progress) {
        try (PendingWrite write = scratch.begin()) {
            List<DataFile> files = write.add(schema, Layout.PLAIN, rows, progress);
            long count = files.stream().mapToLong(DataFile::rows).sum();
            if (count == 0) {
                // A file without rows still has a schema, so a row of NULLs stands in, and the limit drops it.
                RowStream nulls = RowStream.of(
                        schema.types(),
                        List.of(Values.list(new Object[schema.columns().size()])));
                files = write.add(schema, Layout.PLAIN, nulls, progress);
            }
            try (ScanFiles scanFiles = scratch.openWhole(files, schema.columns())) {
                String paths = scanFiles.groups().stream()
                        .flatMap(group -> group.files().stream())
                        .map(DuckDbText::path)
                        .collect(Collectors.joining(", "));
                execute("COPY (FROM read_parquet([" + paths + "], hive_partitioning = false)"
                        + (count == 0 ? " LIMIT 0" : "")
                        + ") TO " + DuckDbText.string(target.toString())
                        + " (FORMAT parquet, USE_TMP_FILE false, COMPRESSION "
                        + (compression.equals(WriteOptions.NONE) ? "uncompressed" : compression) + ")");
                scanFiles.confirm();
            }
            progress.check();
            return count;
        }
    }

    private void execute(String sql) {
        try (Connection connection = duckDb.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw DuckDbErrors.translate(e);
        }
    }
}
