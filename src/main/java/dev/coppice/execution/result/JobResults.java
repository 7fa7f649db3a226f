package dev.coppice.execution.result;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.history.JobId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a query's own rows without running it again. For another order they are sorted once, and paged like any result. */
public final class JobResults {
    private final Sessions sessions;
    private final Results results;
    private final TableData data;
    private final QueryPlanner queries;
    private final Cache<Key, TableId> copies =
            Caffeine.newBuilder().maximumSize(100).build();

    private record Key(
            JobId job,
            TableId source,
            String user,
            @Nullable RowOrder order) {}

    public JobResults(Sessions sessions, Results results, TableData data, QueryPlanner queries) {
        this.sessions = sessions;
        this.results = results;
        this.data = data;
        this.queries = queries;
    }

    public TableRows open(User user, JobRows rows) {
        if (!rows.table().isResult()) {
            try (Session session = sessionFor(user, rows)) {
                checkDestination(rows, session);
            }
        }
        return data.open(user, rows.table(), column -> true, rows::within);
    }

    public TableRows sorted(User user, JobRows rows, RowOrder order) {
        return data.open(user, copy(user, rows, order));
    }

    /** An anonymous table of just these rows, for a query to read. */
    public TableId asTable(User user, JobRows rows) {
        return rows.table().isResult() ? rows.table() : copy(user, rows, null);
    }

    private TableId copy(User user, JobRows rows, @Nullable RowOrder order) {
        try (Session session = sessionFor(user, rows)) {
            Table source = sourceOf(rows, session);
            Key key = new Key(rows.job().id(), source.id(), user.identity(), order);
            Result copy = Optional.ofNullable(copies.getIfPresent(key))
                    .flatMap(results::find)
                    .filter(earlier -> earlier.isReadableIn(session.access().snapshot()))
                    .orElseGet(() -> store(source, order, session));
            copies.put(key, copy.id());
            return copy.id();
        }
    }

    private Table sourceOf(JobRows rows, Session session) {
        if (rows.table().isResult()) {
            return results.get(rows.table(), session).asTable();
        }
        checkDestination(rows, session);
        return rows.within(session.table(rows.table())).withOptions(TableOptions.NONE);
    }

    private Result store(Table source, @Nullable RowOrder order, Session session) {
        Scan scan = Scan.of(source, source.schema().columns());
        Rel plan = order == null ? scan : new Rel.Sort(scan, List.of(order.keyOver(scan.columns())));
        return results.store(
                Schema.of(source.schema().columns()),
                queries.execution(plan, session).open(),
                session);
    }

    private static void checkDestination(JobRows rows, Session session) {
        session.authorize(Permission.TABLES_GET_DATA, rows.table());
        rows.checkDestinationExists(session.snapshot());
    }

    private Session sessionFor(User user, JobRows rows) {
        return sessions.open(user, rows.job().id().project(), null, new Progress());
    }
}
