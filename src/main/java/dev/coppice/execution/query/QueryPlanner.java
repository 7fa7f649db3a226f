package dev.coppice.execution.query;

import dev.coppice.common.Progress;
import dev.coppice.engine.Engine;
import dev.coppice.engine.duckdb.cache.ScanCache;
import dev.coppice.history.Figures;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.Pruner;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.session.Session;
import dev.coppice.sql.optimizer.Optimizer;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Storage;
import dev.coppice.vector.RowStream;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Optimizes a plan, checks its columns and prunes it. The validator and the run both come through here. */
public final class QueryPlanner {
    private static final long METADATA_BYTES = 10 << 20;

    private final Storage storage;
    private final Engine engine;
    private final Router router;
    private final ScanInputs inputs;

    public QueryPlanner(Storage storage, Engine engine, Router router, ExternalTables external, ScanCache cache) {
        this.storage = storage;
        this.engine = engine;
        this.router = router;
        this.inputs = new ScanInputs(storage, external, cache);
    }

    public Router router() {
        return router;
    }

    /** Fails if any byte of these files is not as it was written. */
    public void check(Table table, List<DataFile> files) {
        Damage.naming(List.of(table), () -> {
            storage.check(files);
            return files;
        });
    }

    /** Whether a file of one of the tables has been found damaged, so that no earlier answer about them should stand. */
    public boolean isAnyKnownDamaged(Stream<Table> tables) {
        return storage.isAnyKnownDamaged(tables.flatMap(table -> table.files().stream()));
    }

    /** Reads no rows. The session's environment has checked access to the plan's tables already. */
    public PreparedQuery prepare(Rel analyzed, Session session) {
        Rel plan = ScanAccess.guard(
                Optimizer.optimize(analyzed, constants -> evaluate(constants, session.progress())), session);
        List<Scan> scans = plan.scans();

        List<Table> tables = scans.stream().map(Scan::table).toList();
        return Damage.naming(tables, session.access(), () -> {
            QueryPruning pruning = Pruner.prune(plan, storage::statistics);
            int billedTables = (int) tables.stream()
                    .filter(table -> table.definition().hasFiles())
                    .map(Table::id)
                    .distinct()
                    .count();
            Figures estimate =
                    Figures.of(pruning.bytesProcessed(), pruning.bytesAtMost(), pruning.partitionsKept(), billedTables);
            return new PreparedQuery(pruning, estimate.plus(metadataCharge(tables)));
        });
    }

    /** Prepares a plan for a run that is not billed, or whose caller bills it. */
    public QueryExecution execution(Rel analyzed, Session session) {
        return new QueryExecution(prepare(analyzed, session), engine, router, inputs, session);
    }

    /** Prepares a plan for a run, and charges its estimate before a row is read. */
    public QueryExecution charged(Rel analyzed, Session session) {
        QueryExecution execution = execution(analyzed, session);
        session.billing().charge(execution.figures());
        return execution;
    }

    /** BigQuery reports its minimum as the bytes processed for each view of INFORMATION_SCHEMA. */
    private static Figures metadataCharge(List<Table> tables) {
        int views = (int) tables.stream()
                .filter(table -> table.definition() instanceof Definition.Computed
                        && table.id().table().startsWith("INFORMATION_SCHEMA."))
                .map(Table::id)
                .distinct()
                .count();
        return Figures.of(views * METADATA_BYTES, views * METADATA_BYTES, 0, views);
    }

    /** The values of expressions that read no table. */
    public List<Literal> evaluate(List<Expr> constants, Progress progress) {
        Rel plan = new Rel.Project(
                Rel.Values.ONE_ROW,
                constants.stream().map(each -> Assignment.of("", each)).toList());
        List<@Nullable Object> row =
                engine.run(plan, scan -> List.of(), progress).toList().get(0);
        return IntStream.range(0, row.size())
                .mapToObj(i -> new Literal(constants.get(i).type(), row.get(i)))
                .toList();
    }

    /** Runs the query into the scratch folder, for rows that are read more than once. */
    public ScratchTable materialize(QueryExecution query, Session session) {
        Schema schema = Schema.of(IntStream.range(0, query.columns().size())
                .mapToObj(i -> Column.of(0, "c" + i, query.columns().get(i).type()))
                .toList());
        return materialize(schema, query.open(), session);
    }

    /** The same for any rows, which it closes. */
    public ScratchTable materialize(Schema schema, RowStream rows, Session session) {
        try (rows) {
            return ScratchTable.write(storage, schema, rows, session.progress());
        }
    }
}
