package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Arrangement;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.CommitConflictException;
import dev.coppice.catalog.commit.ReplacePartitions;
import dev.coppice.catalog.commit.UpdateMetadata;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.result.Results;
import dev.coppice.execution.write.TableWrites;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.sql.statement.StoredText;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Tables and views, as a user may see and change them without SQL. */
public final class TableService {
    private final Sessions sessions;
    private final Catalog catalog;
    private final Results results;

    public TableService(Sessions sessions, Results results) {
        this.sessions = sessions;
        this.catalog = sessions.catalog();
        this.results = results;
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
        if (Results.isAnonymous(id)) {
            return results.get(id, access).asTable();
        }
        access.check(Permission.TABLES_GET, id.undecorated());
        return Arrangement.narrowed(access, access.snapshot().table(id.undecorated()), id);
    }

    /** Whether it is one of the sample's, and still waits for its rows. */
    public boolean isPending(TableId id) {
        return sessions.pending().contains(id);
    }

    /** Creates an empty table, an external one or a view. A view gets its query's schema. */
    public Table create(User user, Table table) {
        return inSession(user, table.id(), session -> {
            session.authorize(Permission.TABLES_CREATE, table.id().datasetId());
            session.snapshot().dataset(table.id().datasetId());
            Table checked = analyzed(table, session);
            session.commit(draft -> draft.createTable(checked));
        });
    }

    /**
     * Changes options, clustering, a view's text, or with {@link SchemaChanges#forEdit} the schema. If another change comes
     * first, this one is made again on top of it.
     */
    public Table update(User user, TableId id, UnaryOperator<Table> change) {
        return inSession(user, id, session -> {
            while (true) {
                try {
                    session.commit(updated(session, id, change));
                    return;
                } catch (CommitConflictException overtaken) {
                    session.refresh();
                }
            }
        });
    }

    private static UpdateMetadata updated(Session session, TableId id, UnaryOperator<Table> change) {
        session.authorize(Permission.TABLES_UPDATE, id);
        Table read = session.snapshot().table(id);
        Table changed = change.apply(read);
        Arrangement.checkChange(session.access(), read, changed);
        boolean redefined = !changed.definition().equals(read.definition())
                || !changed.schema().equals(read.schema());
        return new UpdateMetadata(
                read, redefined ? changed.withSchema(analyzed(changed, session).schema()) : changed);
    }

    /** With a decorator, deletes that partition's rows alone. */
    public void delete(User user, TableId id) {
        delete(user, id, current -> {});
    }

    /** @param precondition sees it in the same commit, and may throw */
    public void delete(User user, TableId id, Consumer<Table> precondition) {
        TableId table = id.undecorated();
        catalog.commit(draft -> {
            Access access = new Access(user, draft.snapshot());
            access.check(Permission.TABLES_DELETE, table);
            precondition.accept(draft.snapshot().table(table));
            draft.actAs(user);
            id.decorator()
                    .ifPresentOrElse(
                            label -> {
                                Arrangement.PARTITIONS.check(
                                        access, draft.snapshot().table(table));
                                draft.apply(without(label, draft.snapshot().table(table)));
                                draft.audit(user, "Deleted", id);
                            },
                            () -> draft.dropTable(table));
        });
    }

    private static ReplacePartitions without(String label, Table table) {
        TableWrites.checkWritable(table);
        PartitionId partition = table.partitionNamed(label);
        if (partition.isSpecial()) {
            throw CoppiceException.invalid("The partition " + label + " cannot be deleted. Use a DELETE statement.");
        }
        return new ReplacePartitions(table, partition, List.of());
    }

    private Table inSession(User user, TableId id, Consumer<Session> work) {
        try (Session session = sessions.open(user, id.projectId(), id.datasetId(), new Progress())) {
            work.accept(session);
            return session.snapshot().table(id);
        }
    }

    private static Table analyzed(Table table, Session session) {
        return new StoredText(session.environment(LocalNames.NONE)).checked(table);
    }
}
