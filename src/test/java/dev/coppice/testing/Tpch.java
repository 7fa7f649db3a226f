package dev.coppice.testing;

import com.google.common.collect.Iterators;
import com.google.common.io.Resources;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.Progress;
import dev.coppice.common.id.DatasetId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.storage.PendingWrite;
import dev.coppice.storage.Storage;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;

/** TPC-H's tables and its 22 queries, from the generator's library. Money is FLOAT64. */
public final class Tpch {
    public static final int QUERIES = 22;

    private static final int BATCH_ROWS = 2048;

    private Tpch() {}

    public static List<String> tableNames() {
        return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
    }

    public static void load(Catalog catalog, Storage storage, DatasetId dataset, double scale) {
        TpchTable.getTables().forEach(table -> load(catalog, storage, dataset, table, scale));
    }

    private static <E extends TpchEntity> void load(
            Catalog catalog, Storage storage, DatasetId dataset, TpchTable<E> source, double scale) {
        List<TpchColumn<E>> columns = source.getColumns();
        Schema schema = Schema.of(columns.stream()
                .map(column -> Column.of(0, column.getColumnName(), typeOf(column)))
                .toList());
        Iterator<List<Object>> rows = Iterators.transform(
                source.createGenerator(scale, 1, 1).iterator(),
                row -> columns.stream().map(column -> valueOf(column, row)).toList());
        Iterator<List<List<Object>>> batches = Iterators.partition(rows, BATCH_ROWS);
        try (PendingWrite write = storage.begin()) {
            RowStream stream = () -> batches.hasNext() ? Batch.of(schema.types(), batches.next()) : null;
            Table table = Table.of(dataset.table(source.getTableName()), Definition.STORED, schema)
                    .withFiles(TableFiles.of(write.add(schema, Layout.PLAIN, stream, new Progress())));
            catalog.commit(draft -> draft.createTable(table));
            write.keep();
        }
    }

    private static ScalarType typeOf(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER, INTEGER -> ScalarType.INT64;
            case DATE -> ScalarType.DATE;
            case DOUBLE -> ScalarType.FLOAT64;
            case VARCHAR -> ScalarType.STRING;
        };
    }

    private static <E extends TpchEntity> Object valueOf(TpchColumn<E> column, E row) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> column.getIdentifier(row);
            case INTEGER -> Long.valueOf(column.getInteger(row));
            case DATE -> LocalDate.ofEpochDay(column.getDate(row));
            case DOUBLE -> column.getDouble(row);
            case VARCHAR -> column.getString(row);
        };
    }

    /** A query, from 1, in the SQL that GoogleSQL and DuckDB have in common. Its tables have no dataset. */
    public static String query(int number) {
        try {
            return Resources.toString(
                            Resources.getResource("io/trino/tpch/queries/q" + number + ".sql"), StandardCharsets.UTF_8)
                    .replaceAll("--.*", "")
                    .replaceAll("(?i)INTERVAL '(\\d+)'", "INTERVAL $1")
                    .replaceAll("decimal ('[\\d.]+')", "CAST($1 AS NUMERIC)")
                    .replaceAll("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                    .replace(" (c_custkey, c_count)", "")
                    .replace("count(o_orderkey)", "count(o_orderkey) AS c_count")
                    .replace(";", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
