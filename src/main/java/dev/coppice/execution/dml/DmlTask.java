package dev.coppice.execution.dml;

import dev.coppice.catalog.commit.AppendFiles;
import dev.coppice.catalog.commit.OverwriteFiles;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.execution.query.Build;
import dev.coppice.execution.query.PreparedQuery;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.query.ScratchTable;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.execution.write.TableWrites;
import dev.coppice.history.Effect;
import dev.coppice.history.Figures;
import dev.coppice.history.Report;
import dev.coppice.history.RowCounts;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.EditFiles;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TableOptions;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.statement.Statement;
import dev.coppice.sql.statement.Statement.Change;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.ValueText;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Prepares DML. An UPDATE, a DELETE or a MERGE first writes its {@link EditFiles}, and then writes anew only the
 * files that hold a changed row.
 */
public record DmlTask(Session session, QueryPlanner queries, Report report) {
    public PreparedStatement insert(Statement.Insert insert) {
        Table table = insert.target();
        QueryExecution rows = queries.charged(insert.rows(), session);
        return prepared(table, () -> Outcome.of(writing(table), rows), () -> {
            List<DataFile> added = TableWrites.write(session, table, rows, ruleOf(table));
            if (!added.isEmpty()) {
                session.commit(new AppendFiles(table, added));
            }
            return Outcome.of(done(table, new RowCounts(DataFile.rowsIn(added), 0, 0)), rows);
        });
    }

    public PreparedStatement truncate(Statement.Truncate truncate) {
        Table table = truncate.target();
        RowCounts counts = new RowCounts(0, 0, table.files().rows());
        return new PreparedStatement(() -> empty(table, writing(table)), () -> empty(table, done(table, counts)));
    }

    /** A dry run commits this too, so that the statements after it are estimated on an empty table. */
    private Outcome empty(Table table, Report result) {
        session.commit(draft -> {
            draft.apply(new OverwriteFiles(table, table.files().list(), List.of()));
            draft.audit(session.user(), "Truncated", table.id());
        });
        return Outcome.of(result);
    }

    public PreparedStatement change(Change change) {
        Table table = change.target();
        PreparedQuery billed = queries.prepare(change.billed(), session);
        QueryExecution changes = queries.execution(change.changes(), session);
        Optional<List<DataFile>> wholeFiles =
                changes.pruning().wholeFiles().filter(files -> change.type().equals("DELETE"));
        Figures figures = wholeFiles.isPresent() && dropsPartitions(table, changes) ? Figures.NONE : billed.estimate();
        session.billing().charge(figures);
        Function<Report, Outcome> outcome = done -> new Outcome(
                done.withFigures(figures.withBytesRead(changes.figures().bytesRead()))
                        .withPlacement(changes.placement()),
                Schema.EMPTY,
                null,
                null,
                billed.pruning(),
                changes.profile());
        return prepared(
                table,
                () -> outcome.apply(writing(table)),
                () -> outcome.apply(
                        done(table, wholeFiles.isPresent() ? drop(table, wholeFiles.get()) : apply(change, changes))));
    }

    /** A dry run has the schema of the whole target, from which a driver learns how to send rows in bulk. */
    private static PreparedStatement prepared(Table target, Supplier<Outcome> estimate, Supplier<Outcome> run) {
        return new PreparedStatement(() -> estimate.get().withRows(target.schema(), null), run);
    }

    /** Whether a DELETE chooses its rows by the partitioning column alone, which BigQuery does not bill. */
    private static boolean dropsPartitions(Table table, QueryExecution changes) {
        Partitioning partitioning = table.layout().partitioning();
        return partitioning != null
                && changes.pruning().scans().stream()
                        .flatMap(pruned -> pruned.scan().bindings().stream())
                        .allMatch(binding ->
                                binding.source().isPseudo() || binding.source().id() == partitioning.columnId());
    }

    private RowCounts drop(Table table, List<DataFile> files) {
        commit(table, files, List.of(), RowChanges.ofFiles(files, List.of()));
        return new RowCounts(0, 0, DataFile.rowsIn(files));
    }

    private RowCounts apply(Change change, QueryExecution query) {
        Table table = change.target();
        ChangeTally tally = new ChangeTally(change);
        try (ScratchTable edits =
                writeEdits(table, TableWrites.orderedFor(table, query).open().map(tally::count))) {
            RowCounts counts = tally.counts();
            List<DataFile> removed = table.files().stream()
                    .filter(file -> tally.rowsReplacedIn(file) > 0)
                    .toList();
            List<DataFile> partlyKept = removed.stream()
                    .filter(file -> tally.rowsReplacedIn(file) < file.rows())
                    .toList();
            List<DataFile> added = partlyKept.isEmpty() && counts.inserted() + counts.updated() == 0
                    ? List.of()
                    : rewrite(table, partlyKept, edits);
            // Where no row lives on in a new file, the files say it all, and the edits need not be kept.
            RowChanges rows = partlyKept.isEmpty() && counts.updated() == 0
                    ? RowChanges.ofFiles(removed, added)
                    : new RowChanges(
                            List.of(),
                            List.of(),
                            edits.table().files().list(),
                            removed,
                            counts.inserted(),
                            counts.updated(),
                            counts.deleted());
            commit(table, removed, added, rows);
            return counts;
        }
    }

    /** Among the tables' files, if a history is to keep them. */
    private ScratchTable writeEdits(Table table, RowStream edits) {
        Schema schema = EditFiles.schemaFor(table);
        if (!table.id().isLasting()) {
            return queries.materialize(schema, edits, session);
        }
        try (edits) {
            return ScratchTable.borrowing(schema, session.write(schema, Layout.PLAIN, edits));
        }
    }

    /** Writes the new rows, and those that stay of these files. */
    private List<DataFile> rewrite(Table table, List<DataFile> partlyKept, ScratchTable edits) {
        Rel kept = keptRows(table, partlyKept, edits.scan());
        Rel rows = new Rel.SetOperation(
                Rel.SetOperation.Kind.UNION_ALL,
                List.of(kept, newRows(edits.scan())),
                kept.columns().stream()
                        .map(column -> PlanColumn.fresh(column.name(), column.type()))
                        .toList());
        List<DataFile> added = TableWrites.write(
                session,
                table,
                ruleOf(table)
                        .apply(TableWrites.orderedFor(table, queries.execution(rows, session))
                                .open()));
        queries.check(table, partlyKept);
        return added;
    }

    /** The rows of these files that no change replaces. */
    private static Rel keptRows(Table table, List<DataFile> files, Scan changes) {
        Scan old = scanOf(table, files, Column.FILE_NAME, Column.FILE_ROW);
        List<PlanColumn> columns = old.columns();
        int stored = columns.size() - 2;
        PlanColumn changedRow = changes.columns().get(Change.ROW);
        Rel joined = new Rel.Join(
                Rel.Join.Kind.LEFT,
                old,
                changes,
                Conditions.all(List.of(
                        Operator.EQUAL.test(
                                columns.get(stored), changes.columns().get(Change.FILE)),
                        Operator.EQUAL.test(columns.get(stored + 1), changedRow))));
        return keeping(new Rel.Filter(joined, Operator.IS_NULL.test(changedRow)), columns.subList(0, stored));
    }

    private static Rel newRows(Scan changes) {
        List<PlanColumn> columns = changes.columns();
        Expr hasRow =
                Operator.NOT_EQUAL.test(columns.get(Change.ACTION), Literal.of(EditFiles.Action.DELETE.ordinal()));
        return keeping(new Rel.Filter(changes, hasRow), columns.subList(Change.FIRST_VALUE, columns.size()));
    }

    private static Rel keeping(Rel input, List<PlanColumn> columns) {
        return new Rel.Project(input, columns.stream().map(Assignment::keep).toList());
    }

    /** The stored columns of some of a table's files, and then these others, with no need of a partition filter. */
    public static Scan scanOf(Table table, List<DataFile> files, Column... others) {
        return Scan.of(
                table.withFiles(TableFiles.of(files)).withOptions(TableOptions.NONE),
                Stream.concat(table.layout().storedColumns(table.schema()).stream(), Stream.of(others))
                        .toList());
    }

    private static Build.Rule ruleOf(Table table) {
        return table.layout().partitioning() instanceof Partitioning.ByTime time && time.isIngestion()
                ? rows -> rows.map(batch -> checkPartitionTimes(batch, time))
                : Build.Rule.NONE;
    }

    private static Batch checkPartitionTimes(Batch batch, Partitioning.ByTime partitioning) {
        Vector times = batch.columns().get(batch.columns().size() - 1);
        for (int row = 0; row < batch.size(); row++) {
            if (times.get(row) instanceof Instant time
                    && (!partitioning.truncate(time).equals(time)
                            || partitioning.partitionOf(Micros.of(time)).isSpecial())) {
                throw CoppiceException.invalidQuery("Invalid timestamp for _PARTITIONTIME: "
                        + ValueText.format(ScalarType.TIMESTAMP, time) + ". It must be the start of a partition's "
                        + Names.fold(partitioning.granularity().name()) + ", before the year 2160");
            }
        }
        return batch;
    }

    private void commit(Table read, List<DataFile> removed, List<DataFile> added, RowChanges rows) {
        if (!removed.isEmpty() || !added.isEmpty()) {
            session.commit(new OverwriteFiles(read, removed, added, rows));
        }
    }

    private Report done(Table table, RowCounts counts) {
        return writing(table).withRowCounts(counts);
    }

    private Report writing(Table table) {
        return report.withEffect(Effect.Operation.WRITE, table.id());
    }
}
