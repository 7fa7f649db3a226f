package dev.coppice.session;

import dev.coppice.access.Access;
import dev.coppice.access.Need;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.MemberId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TimeDecorator;
import dev.coppice.sql.analysis.scope.ChangeRequest;
import dev.coppice.sql.analysis.scope.ChangedRows;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.function.DefaultZone;
import dev.coppice.sql.function.UndeclaredParameters;
import dev.coppice.sql.optimizer.JavaConstants;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the analyzer from a session. It checks access to each thing that it hands out, and remembers it. */
public final class StatementEnvironment implements Environment {
    private static final int MAX_WILDCARD_TABLES = 1000;

    private final Session session;
    private final LocalNames bindings;
    private final NameResolver paths;
    private final @Nullable Table view;
    private final DefaultZone zone;
    private final Dependencies dependencies;

    StatementEnvironment(Session session, LocalNames bindings) {
        this(
                session,
                bindings,
                session.paths(),
                null,
                session.locals().zone(),
                new Dependencies(session.locals().zone()));
    }

    private StatementEnvironment(
            Session session,
            LocalNames bindings,
            NameResolver paths,
            @Nullable Table view,
            DefaultZone zone,
            Dependencies dependencies) {
        this.session = session;
        this.bindings = bindings;
        this.paths = paths;
        this.view = view;
        this.zone = zone;
        this.dependencies = dependencies;
    }

    public Dependencies dependencies() {
        return dependencies;
    }

    @Override
    public Table table(List<String> path) {
        Optional<Table> virtual = inLocation(() -> session.virtualTable(path, paths));
        if (virtual.isPresent()) {
            dependencies.markUnrepeatable();
            return virtual.get();
        }
        return readRows(readable(path));
    }

    @Override
    public Table tableAt(List<String> path, Instant moment) {
        if (inLocation(() -> session.virtualTable(path, paths)).isPresent()) {
            throw TimeTravel.notFor(String.join(".", path));
        }
        TableId id = readable(path);
        session.accessControl()
                .relyOn(new Need.Rows(id, inLocation(() -> session.table(id)).key(), view));
        return noted(inLocation(() -> new TimeTravel(session).ofLiving(id, moment)));
    }

    @Override
    public ChangedRows changes(List<String> path, ChangeRequest request) {
        dependencies.markUnrepeatable();
        return new ChangeHistory(session, request).of(table(path));
    }

    private TableId readable(List<String> path) {
        TableId id = paths.table(path);
        TimeDecorator.refuseInSql(id);
        if (id.table().contains("$")) {
            throw CoppiceException.invalidQuery("Table \"" + String.join(".", path)
                    + "\" cannot include decorator. Filter on the partitioning column instead.");
        }
        session.access().checkRead(id, view);
        return id;
    }

    @Override
    public Literal evaluate(Expr constant) {
        return JavaConstants.evaluate(constant).orElseGet(() -> session.evaluate(constant));
    }

    @Override
    public Environment inZone(DefaultZone other) {
        return new StatementEnvironment(session, bindings, paths, view, other, dependencies);
    }

    @Override
    public List<Table> tablesWithPrefix(List<String> path) {
        TableId prefix = paths.table(path);
        Access access = session.access();
        if (view == null) {
            session.authorize(Permission.TABLES_LIST, prefix.datasetId());
        } else {
            access.checkRead(prefix, view);
        }
        List<TableId> matches = inLocation(() -> session.snapshot().tables(prefix.datasetId())).stream()
                .map(Table::id)
                .filter(id -> id.table().startsWith(prefix.table()))
                .toList();
        if (matches.isEmpty() || matches.size() > MAX_WILDCARD_TABLES) {
            throw CoppiceException.invalid(prefix.project() + ":" + prefix.dataset() + "." + prefix.table() + "* "
                    + (matches.isEmpty()
                            ? "does not match any table."
                            : "matches more than " + MAX_WILDCARD_TABLES + " tables."));
        }
        dependencies.markUnrepeatable();
        matches.forEach(id -> access.checkRead(id, view));
        return matches.stream().map(this::readRows).toList();
    }

    private Table readRows(TableId id) {
        Table table = read(id);
        session.accessControl().relyOn(new Need.Rows(id, table.key(), view));
        return table;
    }

    /** A table of the catalog. It checks no permission. */
    public Table read(TableId id) {
        return noted(inLocation(() -> session.table(id)));
    }

    /** All of the table that had this name at that moment, though it may have been deleted since. */
    public Table readWhole(TableId id, Instant moment) {
        return noted(new TimeTravel(session).ofAny(id, moment));
    }

    private Table noted(Table table) {
        dependencies.add(table, session.access().deniedColumns(table.id()));
        return table;
    }

    /** In a query, BigQuery adds where it looked. */
    public static <T> T inLocation(Supplier<T> lookUp) {
        try {
            return lookUp.get();
        } catch (CoppiceException e) {
            throw e.missing() instanceof TableId || e.missing() instanceof DatasetId
                    ? new CoppiceException(
                            e.reason(), e.text() + " was not found in location " + Dataset.DEFAULT_LOCATION)
                    : e;
        }
    }

    @Override
    public Optional<Routine> routine(List<String> path) {
        Optional<Routine> temporary = path.size() == 1 ? bindings.temporaryRoutine(path.get(0)) : Optional.empty();
        // One that the user may not see is as good as missing.
        Optional<Routine> routine = temporary.or(() -> path.size() > 3
                ? Optional.empty()
                : paths.routine(path)
                        .flatMap(session.snapshot()::findRoutine)
                        .filter(found -> session.accessControl().relyOn(Permission.ROUTINES_GET, found.id())));
        routine.ifPresent(dependencies::add);
        return routine;
    }

    @Override
    public Environment inside(MemberId owner) {
        if (owner instanceof RoutineId && owner.datasetId().isTemporary()) {
            LocalNames onlyRoutines = new LocalNames() {
                @Override
                public Optional<Routine> temporaryRoutine(String name) {
                    return bindings.temporaryRoutine(name);
                }
            };
            return new StatementEnvironment(session, onlyRoutines, paths, null, zone, dependencies);
        }
        NameResolver ownPaths = new NameResolver(owner.projectId(), owner.datasetId(), null, session.snapshot());
        // An authorization covers the view's own text, not that of a routine, which others may edit.
        Table ownView =
                owner instanceof TableId id ? session.snapshot().findTable(id).orElse(null) : null;
        if (ownView != null && !zone.isUtc()) {
            // The cache's key does not tell whether the view is authorized.
            dependencies.markUnrepeatable();
            // If it is, the reader's zone could move a filter by time, and so show rows that the view hides.
            ownView = session.access().snapshot().isAuthorized(ownView.id()) ? ownView : null;
        }
        DefaultZone ownZone = ownView == null ? zone : DefaultZone.UTC;
        return new StatementEnvironment(session, LocalNames.NONE, ownPaths, ownView, ownZone, dependencies);
    }

    @Override
    public Optional<Literal> variable(String name) {
        Optional<Literal> value = bindings.variable(name);
        if (value.isPresent() && session.inClientSession()) {
            // It may be days old, and an error's text or an INSERT would give it away.
            session.accessControl().checkEarlierReads();
        }
        return unrepeatable(value);
    }

    @Override
    public Optional<Literal> systemVariable(String name) {
        // The only one that views and functions see too.
        return unrepeatable(
                name.equals(Session.ID_VARIABLE)
                        ? Optional.of(new Literal(ScalarType.STRING, session.clientSessionId()))
                        : bindings.systemVariable(name));
    }

    @Override
    public Optional<Literal> parameter(String name) {
        return bindings.parameter(name);
    }

    @Override
    public Optional<Literal> parameter(int index) {
        return bindings.parameter(index);
    }

    @Override
    public Optional<UndeclaredParameters> undeclaredParameters() {
        return bindings.undeclaredParameters();
    }

    @Override
    public Instant now() {
        dependencies.markUnrepeatable();
        return session.transactions().current().map(Transaction::began).orElse(session.now());
    }

    @Override
    public DefaultZone zone() {
        return zone;
    }

    @Override
    public String user() {
        dependencies.markUnrepeatable();
        return session.user().name();
    }

    private Optional<Literal> unrepeatable(Optional<Literal> value) {
        value.ifPresent(found -> dependencies.markUnrepeatable());
        return value;
    }
}
