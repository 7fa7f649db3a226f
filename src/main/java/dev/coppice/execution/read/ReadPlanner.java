package dev.coppice.execution.read;

import dev.coppice.access.Arrangement;
import dev.coppice.access.Need;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.Pin;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.execution.result.Result;
import dev.coppice.execution.result.Results;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TimeDecorator;
import dev.coppice.pruning.KeptFile;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Session;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.sql.plan.WindowCall;
import dev.coppice.sql.statement.TableFilter;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Turns a request into the blocks to read, by the analyzer, the checks and the pruner that a query has. */
record ReadPlanner(Catalog catalog, Results results, QueryPlanner queries, StoredRows stored) {
    ReadPlan plan(ReadRequest request, Session session) {
        Result result = request.table().isResult() ? resultOf(request, session) : null;
        Table table = result == null ? tableOf(request, session) : results.filesOf(result);
        Relation rows = TableFilter.apply(request.restriction(), table, session.environment(LocalNames.NONE));
        List<Namespace.Entry> names = rows.names().entries();
        List<FieldSelection> fields = FieldSelection.of(columnsOf(table, names), request.fields());
        boolean ordered = result != null && result.isOrdered();
        Rel query = new Rel.Project(
                ordered ? keepingOrder(rows.plan()) : rows.plan(),
                fields.stream()
                        .map(field -> Assignment.of("", names.get(field.place()).value()))
                        .toList());
        QueryPruning pruning = queries.prepare(query, session).pruning();
        if (!isRepeatable(pruning.plan())) {
            return runOnce(
                    request.percent() < 100 ? new Rel.Sample(query, request.percent()) : query,
                    fields,
                    ordered,
                    session);
        }
        List<KeptFile> files = result == null ? pruning.scans().get(0).matching() : stored.unpruned(table);
        return new ReadPlan(
                pruning.plan(),
                fields,
                sample(blocksOf(pruning.plan(), files), request.percent()),
                ordered,
                session.accessControl().takeReads(),
                result == null
                        ? new Pinned(
                                catalog.pin(files.stream().map(KeptFile::file).toList()))
                        : new KeptResult(results, result.id(), result.expires(), false));
    }

    /** The engine may run a function's subquery as a join, which keeps no order. */
    private static Rel keepingOrder(Rel rows) {
        if (!(rows instanceof Rel.Filter filter && Traits.hasSubquery(filter.condition()))) {
            return rows;
        }
        PlanColumn place = PlanColumn.fresh("", ScalarType.INT64);
        WindowCall numbering = new WindowCall(AggregateCall.of(place, "ROW_NUMBER"), List.of(), List.of(), null);
        return new Rel.Sort(
                new Rel.Filter(new Rel.Window(filter.input(), List.of(numbering)), filter.condition()),
                List.of(SortKey.ascending(place)));
    }

    private Result resultOf(ReadRequest request, Session session) {
        if (request.moment() != null) {
            throw CoppiceException.invalid("A query's result cannot be read as of a snapshot time");
        }
        return results.get(request.table(), session);
    }

    private static Table tableOf(ReadRequest request, Session session) {
        TableId id = request.table();
        if (id.table().contains("*")) {
            throw CoppiceException.invalid(
                    "A read session cannot be of a wildcard table. Query it, and read the result.");
        }
        Instant moment = request.moment();
        if (moment != null && TimeDecorator.isIn(id)) {
            throw CoppiceException.invalid("A read session cannot have both a snapshot time and a time decorator");
        }
        Table table = moment == null
                ? session.decoratedTable(id)
                : Arrangement.narrowed(
                        session.access(), session.environment(LocalNames.NONE).readWhole(id.undecorated(), moment), id);
        if (!table.definition().hasFiles()) {
            throw CoppiceException.invalid(id.describe() + " has type "
                    + table.definition().tableType()
                    + ", which cannot be read with the Storage API. Query it, and read the result.");
        }
        if (table.schema().columns().isEmpty()) {
            throw CoppiceException.invalid(id.describe() + " does not have a schema");
        }
        if (!table.isDeleted()) {
            // This right follows the table if it is renamed.
            session.accessControl().relyOn(new Need.Rows(table.id(), table.key(), null));
        }
        return table;
    }

    /** One for each name. The pseudo-columns come last. */
    private static List<Column> columnsOf(Table table, List<Namespace.Entry> names) {
        List<Column> columns = new ArrayList<>(table.schema().columns());
        for (Namespace.Entry pseudo : names.subList(columns.size(), names.size())) {
            columns.add(Column.of(
                    Column.PARTITION_TIME.id(), pseudo.name(), pseudo.value().type()));
        }
        return columns;
    }

    /**
     * Whether each block gives the same rows at every run, whatever is read with it. Not so if the planner has added a sort,
     * as it does where the stored order would reveal a restricted column.
     */
    private static boolean isRepeatable(Rel plan) {
        return plan.nodes().stream()
                .allMatch(node -> (node instanceof Scan || node instanceof Rel.Filter || node instanceof Rel.Project)
                        && node.expressions().stream()
                                .noneMatch(value -> Traits.isVolatile(value) || Traits.hasSubquery(value)));
    }

    /** The streams, their order and the estimates are then the result's, and tell nothing of the table's blocks. */
    private ReadPlan runOnce(Rel query, List<FieldSelection> fields, boolean ordered, Session session) {
        Schema schema = Schema.of(fields.stream().map(FieldSelection::whole).toList());
        Result result = results.store(schema, queries.execution(query, session).open(), session);
        KeptResult hold = new KeptResult(results, result.id(), result.expires(), true);
        try {
            Table table = results.filesOf(result);
            Scan scan = Scan.of(table, schema.columns());
            return new ReadPlan(scan, fields, blocksOf(scan, stored.unpruned(table)), ordered, result.needs(), hold);
        } catch (RuntimeException e) {
            hold.close();
            throw e;
        }
    }

    private static List<ReadBlock> blocksOf(Rel plan, List<KeptFile> files) {
        Scan scan = plan.scans().get(0);
        List<Column> columns =
                scan.bindings().stream().map(Scan.Binding::source).toList();
        // The pruner has judged only the scan's own filters.
        boolean judged = plan.nodes().stream().noneMatch(Rel.Filter.class::isInstance);
        return files.stream()
                .flatMap(file -> ReadBlock.of(
                        file,
                        !judged ? new BitSet() : scan.filters().isEmpty() ? file.blocks() : file.whole(),
                        columns))
                .toList();
    }

    /** Rounded up, so that a table of one block is read whole, as in BigQuery. */
    private static List<ReadBlock> sample(List<ReadBlock> blocks, double percent) {
        if (percent == 100) {
            return blocks;
        }
        List<Integer> places =
                new ArrayList<>(IntStream.range(0, blocks.size()).boxed().toList());
        Collections.shuffle(places);
        return places.stream()
                .limit((long) Math.ceil(blocks.size() * percent / 100))
                .sorted()
                .map(blocks::get)
                .toList();
    }

    private record Pinned(Pin pin) implements ReadPlan.Hold {
        @Override
        public void check() {
            if (!pin.holds()) {
                throw new CoppiceException(
                        Reason.NOT_FOUND,
                        "Not found: The read session's version of its table is no longer kept. Create another session.");
            }
        }

        @Override
        public void close() {
            pin.close();
        }
    }

    /** @param own whether it was made for this session */
    private record KeptResult(Results results, TableId id, Instant until, boolean own) implements ReadPlan.Hold {
        /** Each look also keeps it from being the next to make room for others. */
        @Override
        public void check() {
            if (results.find(id).isEmpty()) {
                throw new CoppiceException(
                        Reason.NOT_FOUND,
                        "Not found: The read session's rows have expired, or made room for newer results. "
                                + (own ? "Create another session." : "Run the query again."));
            }
        }

        @Override
        public void close() {
            if (own) {
                results.find(id).ifPresent(results::forget);
            }
        }
    }
}
