package dev.coppice.execution.write;

import dev.coppice.catalog.commit.Expiry;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.execution.query.Build;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Rel;
import dev.coppice.vector.RowStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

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
            return noted(session, table, files);
        }
    }

    /** The same for a query's rows, on whichever engine suits it. */
    public static List<DataFile> write(Session session, Table table, QueryExecution query, Build.Rule rule) {
        Function<RowStream, List<DataFile>> writer = rows -> write(session, table, rule.apply(rows));
        // Being copied is no sign that a table will be queried, so it earns no place in the scan cache.
        return writeOnCluster(session, table, query, UnaryOperator.identity(), rule)
                .orElseGet(() -> query.isCopy()
                        ? writer.apply(open(query, table))
                        : orderedFor(table, query).read(writer));
    }

    static RowStream open(QueryExecution query, Table target) {
        return orderedFor(target, query).open();
    }

    /** A table that is not clustered keeps its source's order, by which its footers can often skip. */
    public static QueryExecution orderedFor(Table target, QueryExecution query) {
        return target.layout().isClustered() ? query.inAnyOrder() : query;
    }

    /** Empty if the query is to run embedded. */
    static Optional<List<DataFile>> writeOnCluster(
            Session session, Table table, QueryExecution query, UnaryOperator<Rel> arrangement, Build.Rule rule) {
        Supplier<Build> build = () -> {
            Schema schema = table.schema();
            schema.checkStorable();
            return new Build(
                    schema,
                    table.layout(),
                    arrangement,
                    rule.then(rows -> LimitedValues.enforce(rows, schema.columns())));
        };
        return query.runOnCluster(build, session::gather).map(files -> noted(session, table, files));
    }

    private static List<DataFile> noted(Session session, Table table, List<DataFile> files) {
        long partitions = files.stream().map(DataFile::partition).distinct().count();
        if (partitions > BIGQUERY_PARTITIONS_PER_JOB) {
            session.notes()
                    .add("This job wrote " + partitions
                            + " partitions. BigQuery would refuse it: one job there may write "
                            + BIGQUERY_PARTITIONS_PER_JOB + ".");
        }
        long expired = Expiry.expired(asStored(session, table).withFiles(TableFiles.of(files)), session.now()).stream()
                .mapToLong(Partition::rows)
                .sum();
        if (expired > 0) {
            session.notes()
                    .add("The table " + table.id().table() + " does not keep " + expired
                            + " of the rows written, since their partitions have expired already.");
        }
        return files;
    }

    /** A new table takes its dataset's default expirations only as it is committed. */
    private static Table asStored(Session session, Table table) {
        Snapshot snapshot = session.snapshot();
        boolean isNew = snapshot.findTable(table.id())
                .filter(old -> old.key().equals(table.key()))
                .isEmpty();
        return snapshot.findDataset(table.id().datasetId())
                .filter(dataset -> isNew)
                .map(dataset -> Expiry.withDefaults(table, dataset, session.now()))
                .orElse(table);
    }
}
