package dev.coppice.format.parquet;

import dev.coppice.bucket.ScratchFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.engine.duckdb.DuckDbText;
import dev.coppice.format.parquet.ParquetFile.Leaf;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.typed.Conversion;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some columns of one Parquet file. Each value comes as the file has it, or the rows fail and say where. */
final class ParquetRows implements RowStream {
    private final DuckDb duckDb;
    private final ReadAttempt reading;
    private final ParquetFile file;
    private final List<Column> columns;
    private final List<ParquetValue> values;
    private final List<Leaf> leaves;
    private @Nullable ScratchFile relabelled;
    private @Nullable RowStream rows;
    private long rowsBefore;

    /** @param names those of the file's top-level fields */
    ParquetRows(DuckDb duckDb, ReadAttempt reading, ParquetFile file, List<String> names, List<Column> columns) {
        this.duckDb = duckDb;
        this.reading = reading;
        this.file = file;
        this.columns = columns;
        this.values = new ParquetColumns(file, reading, false, false)
                .columns(names, Column.rowType(columns)).stream()
                        .map(ParquetColumns.Named::value)
                        .toList();
        Schema wanted = Schema.of(columns);
        this.leaves = file.leaves().stream()
                .filter(leaf -> wanted.column(names.get(leaf.field())).isPresent())
                .toList();
    }

    @Override
    public @Nullable Batch next() {
        if (rows == null) {
            file.checkPages(leaves, reading.progress());
            relabelWideDecimals();
        }
        Batch batch;
        try {
            rows = rows == null ? query(values) : rows;
            batch = rows.next();
        } catch (CoppiceException e) {
            throw explained(e);
        }
        if (batch == null) {
            file.version().checkCurrent();
            return null;
        }
        return convert(batch);
    }

    private Batch convert(Batch batch) {
        try {
            List<Vector> vectors = IntStream.range(0, values.size())
                    .mapToObj(i -> values.get(i)
                            .conversion()
                            .andThen(Conversion.required(columns.get(i)))
                            .apply(batch.columns().get(i), batch.size()))
                    .toList();
            rowsBefore += batch.size();
            return new Batch(batch.size(), vectors);
        } catch (Conversion.Misfit e) {
            throw reading.doubt(e.describe(file.source(), rowsBefore));
        }
    }

    /** DuckDB would round them to floats, so it gets a copy of the file in which they are bytes. */
    private void relabelWideDecimals() {
        List<Integer> wide = leaves.stream()
                .filter(leaf -> ParquetScalars.isWideDecimal(leaf.type()))
                .map(Leaf::place)
                .toList();
        if (wide.isEmpty()) {
            return;
        }
        relabelled = new ScratchFile(duckDb.directory());
        try {
            try (OutputStream copy = Files.newOutputStream(relabelled.path())) {
                Files.copy(file.source().path(), copy);
            }
            file.version().checkCurrent();
            ParquetFooter.relabel(relabelled.path(), wide, field -> {
                field.unsetLogicalType();
                field.unsetConverted_type();
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private RowStream query(List<ParquetValue> chosen) {
        List<ParquetValue> selected = chosen.isEmpty() ? List.of(ParquetValue.absent(ScalarType.BOOL)) : chosen;
        Path path = relabelled == null ? file.source().path() : relabelled.path();
        String aliases = IntStream.range(0, file.schema().getFieldCount())
                .mapToObj(ParquetColumns::alias)
                .collect(Collectors.joining(", "));
        String sql = "SELECT " + selected.stream().map(ParquetValue::sql).collect(Collectors.joining(", "))
                + " FROM read_parquet(" + DuckDbText.path(path) + ", hive_partitioning = false) t(" + aliases + ")";
        return duckDb.query(sql, selected.stream().map(ParquetValue::held).toList(), reading.progress());
    }

    /** DuckDB does not say in which column it failed, so each is read alone. */
    private CoppiceException explained(CoppiceException failure) {
        reading.progress().check();
        file.version().checkCurrent();
        if (!isFilesFault(failure)) {
            return failure;
        }
        if (failureOf(List.of()) == null) {
            for (int i = 0; i < values.size(); i++) {
                CoppiceException alone = failureOf(List.of(values.get(i)));
                if (alone != null) {
                    return isFilesFault(alone) ? file.failure(columns.get(i).name(), describe(alone)) : alone;
                }
            }
        }
        return ReadAttempt.failure(file.source().name() + ": " + describe(failure));
    }

    private @Nullable CoppiceException failureOf(List<ParquetValue> chosen) {
        try {
            query(chosen).drain();
            return null;
        } catch (CoppiceException e) {
            return e;
        }
    }

    private static boolean isFilesFault(CoppiceException failure) {
        return failure.reason() == Reason.INVALID || failure.reason() == Reason.INVALID_QUERY;
    }

    private static String describe(CoppiceException failure) {
        String said = String.valueOf(failure.getCause());
        if (said.contains("not valid UTF8")) {
            return "A value is not valid UTF-8.";
        }
        if (said.contains("Malformed JSON")) {
            return "A value is not valid JSON.";
        }
        return said.contains("Conversion Error") || said.contains("Invalid TIME value")
                ? "A value is outside the range of its type."
                : "The file is damaged.";
    }

    @Override
    public void close() {
        if (rows != null) {
            rows.close();
        }
        if (relabelled != null) {
            relabelled.close();
        }
    }
}
