package dev.coppice.execution.result;

import dev.coppice.access.Access;
import dev.coppice.access.Arrangement;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Reads rows without a query, for Preview, for {@code tabledata.list}, and for a job, whose record names their table.
 */
public final class TableData {
    private final Sessions sessions;
    private final Results results;
    private final StoredRows stored;
    private final QueryPlanner queries;

    public TableData(Sessions sessions, Results results, StoredRows stored, QueryPlanner queries) {
        this.sessions = sessions;
        this.results = results;
        this.stored = stored;
        this.queries = queries;
    }

    /** Every column. The id may have a partition or a time decorator. */
    public TableRows open(User user, TableId id) {
        return open(user, id, column -> true);
    }

    /** The columns that the user may read. */
    public TableRows preview(User user, TableId id) {
        Set<String> denied = new Access(user, sessions.catalog().snapshot()).deniedColumns(id.undecorated());
        return open(user, id, column -> !denied.contains(Names.fold(column.name())));
    }

    public TableRows open(User user, TableId id, Predicate<Column> wanted) {
        return open(user, id, wanted, UnaryOperator.identity());
    }

    /** @param version may give a stored table the files that it had earlier */
    TableRows open(User user, TableId id, Predicate<Column> wanted, UnaryOperator<Table> version) {
        if (id.isResult()) {
            return rowsOf(results.get(id, new Access(user, sessions.catalog().snapshot())), wanted);
        }
        Session session = sessions.open(user, id.projectId(), null, new Progress());
        try {
            Table table = version.apply(session.decoratedTable(id));
            if (!table.definition().hasFiles()) {
                throw CoppiceException.invalid(
                        "Cannot list a table of type " + table.definition().tableType() + ".");
            }
            List<Column> columns =
                    table.schema().columns().stream().filter(wanted).toList();
            if (!table.isDeleted()) {
                session.accessControl().authorizeColumns(table, columns);
            }
            boolean asStored = table.isDeleted() || Arrangement.ORDER.isOpen(session.access(), table);
            return new TableRows(
                    Schema.of(columns),
                    table.files().rows(),
                    (offset, limit) -> asStored
                            ? stored.read(table, columns, offset, limit)
                            : queried(table, columns, offset, limit, session),
                    session::close);
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** A query hides the order of the rows from those who may not know it. */
    private RowStream queried(Table table, List<Column> columns, long offset, long limit, Session session) {
        long rows = table.files().rows();
        Scan scan = Scan.of(table.withOptions(TableOptions.NONE), columns);
        return queries.execution(new Rel.Limit(scan, Math.min(limit, rows), Math.min(offset, rows)), session)
                .open();
    }

    private static TableRows rowsOf(Result result, Predicate<Column> wanted) {
        List<Column> all = result.schema().columns();
        List<Integer> places = IntStream.range(0, all.size())
                .filter(place -> wanted.test(all.get(place)))
                .boxed()
                .toList();
        return new TableRows(
                Schema.of(places.stream().map(all::get).toList()),
                result.rowCount(),
                (offset, limit) -> result.read(offset, limit)
                        .map(batch -> new Batch(
                                batch.size(),
                                places.stream().map(batch.columns()::get).toList())),
                () -> {});
    }
}
