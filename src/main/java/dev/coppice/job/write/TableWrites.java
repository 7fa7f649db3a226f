package dev.coppice.job.write;

import dev.coppice.job.session.Session;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.DataFile;
import dev.coppice.model.RowStream;
import dev.coppice.model.Table;
import dev.coppice.model.TableId;
import java.util.List;

/** Puts rows into tables. Every writer comes through here, so that the same rules hold for all. It checks no permission. */
public final class TableWrites {
    private static final int BIGQUERY_PARTITIONS_PER_JOB = 4000;

    private TableWrites() {}

    /**
     * Writes files for a table, which need not be in the catalog yet, and closes the rows. Nothing is committed.
     *
     * @param rows of {@code table.layout().storedColumns(table.schema())}
     */
    public static List<DataFile> write(Session session, Table table, RowStream rows) {
        try (rows) {
            table.schema().checkStorable();
            List<DataFile> files = session.write(
                    table.schema(),
                    table.layout(),
                    LimitedValues.enforce(rows, table.schema().columns()));
            long partitions = files.stream().map(DataFile::partition).distinct().count();
            if (partitions > BIGQUERY_PARTITIONS_PER_JOB) {
                session.note("This job wrote " + partitions
                        + " partitions. BigQuery would refuse it: one job there may write "
                        + BIGQUERY_PARTITIONS_PER_JOB + ".");
            }
            return files;
        }
    }

    /** The current version, if files that were written for the earlier one still suit it. */
    public static Table sameTable(Table read, Table current) {
        if (!current.key().equals(read.key())) {
            throw conflict(read.id());
        }
        return current;
    }

    public static CoppiceException conflict(TableId table) {
        return CoppiceException.invalidQuery("Could not serialize access to table " + table.project() + ":"
                + table.dataset() + "." + table.table() + " due to concurrent update");
    }

    public static void checkWritable(Table table) {
        if (!table.definition().isWritable()) {
            throw CoppiceException.invalid(
                    table.id().describe() + " is not allowed for this operation because it currently has type "
                            + table.definition().tableType());
        }
    }

    public static long rowsIn(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::rows).sum();
    }
}
