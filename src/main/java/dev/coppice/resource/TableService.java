package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Arrangement;
import dev.coppice.bucket.BucketService;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.CommitConflictException;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.Recovery;
import dev.coppice.catalog.commit.ReplacePartitions;
import dev.coppice.catalog.commit.RewriteTable;
import dev.coppice.catalog.commit.TableOperation;
import dev.coppice.catalog.commit.UpdateMetadata;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.history.Effect.Operation;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TimeDecorator;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.session.TimeTravel;
import dev.coppice.sql.statement.Alteration;
import dev.coppice.sql.statement.Statement.IfTaken;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Holds the rules for seeing and changing tables and views. A statement passes its session. A request passes its user,
 * and gets a session of its own. It is answered with the table, even one whose expiration has just deleted it.
 */
public final class TableService {
    private final Sessions sessions;
    private final Catalog catalog;
    private final BucketService buckets;
    private final AnonymousTables anonymous;

    /** Writes a table's rows anew, in the columns of its next version, and commits nothing. */
    public interface Rewriter {
        List<DataFile> rewrite(Table old, Table altered);
    }

    public TableService(Sessions sessions, BucketService buckets, AnonymousTables anonymous) {
        this.sessions = sessions;
        this.catalog = sessions.catalog();
        this.buckets = buckets;
        this.anonymous = anonymous;
    }

    /** All of them for one who may list the dataset, and otherwise those that were shared one by one. Show only names and kinds. */
    public List<Table> list(User user, DatasetId dataset) {
        Access access = new Access(user, catalog.snapshot());
        if (!access.maySee(dataset)) {
            access.check(Permission.TABLES_LIST, dataset);
        }
        boolean all = access.allows(Permission.TABLES_LIST, dataset);
        return access.snapshot().tables(dataset).stream()
                .filter(table -> all || access.allows(Permission.TABLES_GET, table.id()))
                .toList();
    }

    /** With a decorator, the table with that partition's files alone. */
    public Table get(User user, TableId id) {
        Access access = new Access(user, catalog.snapshot());
        return anonymous.find(id, access).orElseGet(() -> {
            access.check(Permission.TABLES_GET, id.undecorated());
            return Arrangement.narrowed(access, access.snapshot().table(id.undecorated()), id);
        });
    }

    /** An earlier version, perhaps of a deleted table. */
    public Table get(User user, TimeDecorator name) {
        try (Session session = Definitions.open(sessions, user, name.table())) {
            return new TimeTravel(session).find(name, Permission.TABLES_GET);
        }
    }

    /** What a name such as {@code events_*} stands for in a query, without the rows. */
    public Table getWildcard(User user, TableId id) {
        Access access = new Access(user, catalog.snapshot());
        access.check(Permission.TABLES_LIST, id.datasetId());
        String prefix = id.table().substring(0, id.table().length() - 1);
        Table newest = access.snapshot().tables(id.datasetId()).stream()
                .filter(table -> table.id().table().startsWith(prefix))
                .max(Table.BY_CREATION)
                .orElseThrow(() -> CoppiceException.notFound(id));
        access.check(Permission.TABLES_GET, newest.id());
        return Table.of(id, Definition.STORED, newest.schema())
                .withLayout(newest.layout())
                .stamped(newest.created());
    }

    /** Whether it is one of the sample's, and still waits for its rows. */
    public boolean isPending(TableId id) {
        return sessions.pending().contains(id);
    }

    /** For a caller that reads files before it knows the table. */
    public void authorizeCreation(Session session, TableId id) {
        Definitions.prepare(session, id);
        new TableRules(session).authorizeCreation(id);
    }

    /**
     * Refuses what {@code create} would, before the caller works to make the rows.
     *
     * @return the table to write them for, or empty if it would be skipped
     */
    public Optional<Table> checkCreation(Session session, Table table, IfTaken ifTaken) {
        Table checked = checked(session, table);
        return put(new Draft(session.snapshot(), session.now()), checked, ifTaken) == Operation.SKIP
                ? Optional.empty()
                : Optional.of(checked);
    }

    /** Creates a table with the files that it has, an external one, or a view, which gets its query's schema. */
    public Operation create(Session session, Table table, IfTaken ifTaken) {
        Table checked = checked(session, table);
        return Definitions.commit(session, draft -> put(draft, checked, ifTaken));
    }

    public Table create(User user, Table table) {
        return create(user, table.id(), () -> table);
    }

    /** @param definition may read files, and is asked only once the user is known to be allowed the table */
    public Table create(User user, TableId id, Supplier<Table> definition) {
        try (Session session = Definitions.open(sessions, user, id)) {
            authorizeCreation(session, id);
            Table table = definition.get();
            create(session, table, IfTaken.FAIL);
            return session.snapshot().findTable(id).orElse(table);
        }
    }

    /** Creates a copy, a clone or a snapshot, which shares its origin's files and takes over its restricted columns. */
    public Operation copy(Session session, Table origin, Table copy, IfTaken ifTaken) {
        authorizeCreation(session, copy.id());
        session.accessControl().authorizeWhole(origin);
        Table checked = new TableRules(session).copied(copy);
        return Definitions.commit(session, draft -> {
            Operation operation = put(draft, checked, ifTaken);
            if (operation != Operation.SKIP) {
                new Recovery(draft).keepExpiredPartitions(List.of(origin), checked);
                Restrictions.inherit(draft, session, List.of(origin), copy.id());
            }
            return operation;
        });
    }

    /**
     * Changes a table's name, options, clustering, definition or columns.
     *
     * @throws CommitConflictException if another change came first
     */
    public Operation update(
            Session session, TableId id, boolean ifExists, List<Alteration> alterations, Rewriter rewriter) {
        Definitions.prepare(session, id);
        session.authorize(Permission.TABLES_UPDATE, id);
        if (ifExists && !session.snapshot().exists(id)) {
            return Operation.SKIP;
        }
        Table old = session.snapshot().table(id);
        Table altered = new TableRules(session).altered(old, alterations, buckets);
        boolean renamed = !altered.id().equals(id);
        if (renamed) {
            authorizeCreation(session, altered.id());
        }
        TableOperation operation =
                old.definition().hasFiles() && ColumnRules.needsNewFiles(old.schema(), altered.schema())
                        ? new RewriteTable(old, rewritten(altered, rewriter.rewrite(old, altered)))
                        : new UpdateMetadata(old, altered);
        session.commit(draft -> {
            draft.apply(operation);
            if (renamed) {
                draft.renameTable(id, altered.id());
            }
        });
        return Operation.ALTER;
    }

    /** A request rewrites no rows. If another change comes first, this one is made again on top of it. */
    public Table update(User user, TableId id, UnaryOperator<Table> change) {
        try (Session session = Definitions.open(sessions, user, id)) {
            while (true) {
                Snapshot before = session.snapshot();
                try {
                    update(session, id, false, List.of(new Alteration(change, null)), (old, altered) -> {
                        throw CoppiceException.invalid(SchemaEdit.ONLY_SQL_RETYPES);
                    });
                    return session.snapshot().findTable(id).orElseGet(() -> change.apply(before.table(id)));
                } catch (CommitConflictException overtaken) {
                    session.refresh();
                }
            }
        }
    }

    /** @param precondition sees it in the same commit, and may throw */
    public Operation delete(Session session, TableId id, boolean ifExists, Consumer<Table> precondition) {
        Definitions.prepare(session, id);
        session.authorize(Permission.TABLES_DELETE, id);
        return Definitions.commit(session, id, ifExists, Operation.DROP, draft -> {
            precondition.accept(draft.snapshot().table(id));
            draft.dropTable(id);
        });
    }

    /** With a decorator, deletes that partition's rows alone. */
    public void delete(User user, TableId id, Consumer<Table> precondition) {
        try (Session session = Definitions.open(sessions, user, id)) {
            id.decorator()
                    .ifPresentOrElse(
                            label -> deletePartition(session, id, label, precondition),
                            () -> delete(session, id, false, precondition));
        }
    }

    public void delete(User user, TableId id) {
        delete(user, id, current -> {});
    }

    private Table checked(Session session, Table table) {
        authorizeCreation(session, table.id());
        return new TableRules(session).created(table);
    }

    private static Operation put(Draft draft, Table table, IfTaken ifTaken) {
        Optional<Table> old = draft.snapshot().findTable(table.id());
        Operation operation = Definitions.creation(table.id(), old.isPresent(), ifTaken);
        if (operation != Operation.SKIP) {
            old.ifPresent(replaced -> TableRules.checkReplaceable(replaced, table));
            draft.replaceTable(table);
        }
        return operation;
    }

    /** Files hold a column in one type, so a new type takes new files. The new key turns away writers of the old type. */
    private static Table rewritten(Table altered, List<DataFile> files) {
        return new Table(
                altered.id(),
                UUID.randomUUID(),
                altered.version(),
                altered.created(),
                altered.modified(),
                altered.definition(),
                altered.schema(),
                altered.layout(),
                altered.options(),
                TableFiles.of(files));
    }

    private static void deletePartition(Session session, TableId id, String label, Consumer<Table> precondition) {
        session.authorize(Permission.TABLES_DELETE, id.undecorated());
        session.commit(draft -> {
            Table table = draft.snapshot().table(id.undecorated());
            precondition.accept(table);
            Arrangement.PARTITIONS.check(new Access(session.user(), draft.snapshot()), table);
            draft.apply(without(label, table));
            draft.audit(session.user(), "Deleted", id);
        });
    }

    private static ReplacePartitions without(String label, Table table) {
        table.checkWritable();
        PartitionId partition = table.partitionNamed(label);
        if (partition.isSpecial()) {
            throw CoppiceException.invalid("The partition " + label + " cannot be deleted. Use a DELETE statement.");
        }
        return new ReplacePartitions(table, partition, List.of());
    }
}
