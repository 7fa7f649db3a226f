package dev.coppice.catalog.commit;

import com.google.common.collect.Maps;
import dev.coppice.catalog.snapshot.DatasetContents;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.stream.OpenStreams;
import dev.coppice.catalog.stream.WriteStream;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.StreamId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Author;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.KeyConstraint;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A draft is the next snapshot while it is being made. Its methods keep the catalog's own rules: valid names, schemas
 * and layouts, no orphans, no duplicates, no conflicts. Who may call them is the caller's concern.
 */
public final class Draft {
    private final Instant now;
    private final HistoryRecorder history;
    private final Dependents dependents = new Dependents(this);
    private final List<AuditEntry> audited = new ArrayList<>();
    private Snapshot snapshot;
    private Snapshot lastAudited;
    private @Nullable User actor;
    private final List<Runnable> alongside = new ArrayList<>();

    public Draft(Snapshot base, Instant now) {
        this.snapshot = base;
        this.lastAudited = base;
        this.now = now;
        this.history = new HistoryRecorder(now);
    }

    /** With all the changes so far. */
    public Snapshot snapshot() {
        return snapshot;
    }

    /** The same, with the changes recorded in their tables' histories. Call it after the last. */
    public Snapshot finish() {
        snapshot = history.finish(snapshot);
        return snapshot;
    }

    public Instant now() {
        return now;
    }

    public void createProject(ProjectId id, String name) {
        Names.checkProject(id.project());
        checkAbsent(id);
        snapshot = snapshot.withProject(id, new Project(id, name, now, false));
    }

    private void recordIfImplied(ProjectId id) {
        Project project = snapshot.project(id);
        if (!snapshot.exists(id)) {
            snapshot = snapshot.withProject(id, new Project(id, project.name(), now, project.bucketTaken()));
        }
    }

    public void setBucketTaken(ProjectId id, boolean taken) {
        Project project = snapshot.project(id);
        snapshot = snapshot.withProject(id, new Project(id, project.name(), project.created(), taken));
    }

    /** Nothing of it is kept. */
    public void dropProject(ProjectId id) {
        if (!snapshot.exists(id)) {
            throw CoppiceException.notFound(id);
        }
        snapshot.datasets(id).forEach(dataset -> dropDataset(dataset.id(), true));
        new Erasure(this).deletions(deletion -> deletion.resource().projectId().equals(id));
        snapshot = snapshot.withProject(id, null).withPolicy(id, Policy.NONE);
    }

    /** Its creator becomes its owner. */
    public void createDataset(Dataset dataset, User creator) {
        DatasetId id = dataset.id();
        if (!id.isTemporary()) {
            Names.checkDataset(id.dataset());
        }
        recordIfImplied(id.projectId());
        checkAbsent(id);
        snapshot = snapshot.withContents(id, DatasetContents.empty(dataset.stamped(now)))
                .withPolicy(id, Policy.NONE.granting(Grant.toUser(Role.DATA_OWNER, creator.name())));
    }

    public void updateDataset(DatasetId id, UnaryOperator<Dataset> change) {
        DatasetContents contents = snapshot.contents(id);
        snapshot = snapshot.withContents(
                id, contents.with(change.apply(contents.dataset()).stamped(now)));
    }

    public void dropDataset(DatasetId id, boolean withContents) {
        DatasetContents contents = snapshot.contents(id);
        if (!withContents
                && !(contents.tables().isEmpty() && contents.routines().isEmpty())) {
            throw new CoppiceException(Reason.RESOURCE_IN_USE, id.describe() + " is still in use");
        }
        snapshot = history.deleting(snapshot, id).withContents(id, null).withPolicy(id, Policy.NONE);
        contents.tables().values().forEach(dependents::forgetGrants);
        contents.tables().values().forEach(table -> dependents.followPrimaryKey(table, null));
        contents.routines().values().forEach(routine -> setPolicy(routine.id(), Policy.NONE));
    }

    /** The table takes its dataset's default expirations, unless it has its own. */
    public void createTable(Table table) {
        checkAbsent(table.id());
        replaceTable(table);
    }

    /** Like {@link #createTable}, but in place of any table of that name, whose grants it keeps. */
    public void replaceTable(Table table) {
        Storable.checkName(table.id());
        Dataset dataset = snapshot.dataset(table.id().datasetId());
        recordIfImplied(dataset.id().projectId());
        Optional<Table> old = snapshot.findTable(table.id());
        history.changing(
                snapshot,
                table.id(),
                old.isPresent() ? Revision.Kind.REPLACE : Revision.Kind.CREATE,
                RowChanges.ofFiles(
                        old.map(replaced -> replaced.files().list()).orElse(List.of()),
                        table.files().list()));
        old.ifPresent(dependents::withdrawAuthorizations);
        put(Storable.checked(Expiry.withDefaults(table, dataset, now), now).stamped(now));
        old.ifPresent(replaced -> dependents.followPrimaryKey(replaced, table));
    }

    /**
     * Validates the operation against the table's latest version, and makes the next one.
     *
     * @throws CommitConflictException if the table has changed in a way that the operation does not allow for
     */
    public void apply(TableOperation operation) {
        TableId id = operation.base().id();
        Optional<Table> applied =
                snapshot.findTable(id).filter(operation::isFor).flatMap(operation::applyTo);
        if (operation instanceof RewriteFiles) {
            applied.ifPresent(table -> {
                history.changing(snapshot, id, operation.kind(), RowChanges.NONE);
                put(table);
            });
            return;
        }
        Table old = snapshot.table(id);
        Table changed = applied.orElseThrow(() -> new CommitConflictException(operation));
        change(old, changed, operation.kind(), operation.rowChanges(old));
    }

    void change(Table old, Table changed, Revision.Kind kind, RowChanges rows) {
        Storable.checked(changed, now);
        history.changing(snapshot, old.id(), kind, rows);
        if (!changed.definition().equals(old.definition())) {
            dependents.withdrawAuthorizations(old);
        }
        dependents.followRenamedColumns(old, changed);
        put(changed.stamped(now));
        dependents.followPrimaryKey(old, changed);
    }

    public void renameTable(TableId from, TableId to) {
        Storable.checkName(to);
        checkAbsent(to);
        dependents.followPrimaryKey(snapshot.table(from), snapshot.table(from).withId(to));
        Table table = snapshot.table(from);
        Policy policy = snapshot.policy(from);
        snapshot = history.renaming(snapshot, from, to);
        remove(table);
        put(table.withId(to).stamped(now));
        setPolicy(to, policy);
    }

    public void dropTable(TableId id) {
        Table table = snapshot.table(id);
        snapshot = history.deleting(snapshot, id);
        remove(table);
    }

    /** Puts back a table that was deleted. */
    void revive(Table table, TableHistory past) {
        Storable.checkName(table.id());
        checkAbsent(table.id());
        history.changing(snapshot, table.id(), Revision.Kind.UNDELETE, RowChanges.NONE);
        snapshot = HistoryRecorder.withHistory(snapshot, table.id(), past);
        put(table.stamped(now));
    }

    /** Makes the table's next version, which nothing depends on. */
    void setKeys(Table table, List<KeyConstraint> keys) {
        history.changing(snapshot, table.id(), Revision.Kind.ALTER, RowChanges.NONE);
        put(table.withOptions(table.options().withKeys(keys)).stamped(now));
    }

    /** For a change that keeps the catalog's rules by itself. */
    void rewrite(UnaryOperator<Snapshot> change) {
        snapshot = change.apply(snapshot);
    }

    private void remove(Table table) {
        TableId id = table.id();
        snapshot = snapshot.withContents(
                id.datasetId(), snapshot.contents(id.datasetId()).withTable(id.table(), null));
        dependents.forgetGrants(table);
        dependents.followPrimaryKey(table, null);
    }

    /** Creates or replaces it. */
    public void putRoutine(Routine routine) {
        RoutineId id = routine.id();
        Names.checkRoutine(id.routine());
        snapshot = snapshot.withContents(
                id.datasetId(), snapshot.contents(id.datasetId()).withRoutine(id.routine(), routine));
    }

    public void dropRoutine(RoutineId id) {
        snapshot.routine(id);
        snapshot = snapshot.withContents(
                        id.datasetId(), snapshot.contents(id.datasetId()).withRoutine(id.routine(), null))
                .withPolicy(id, Policy.NONE);
    }

    /** @param table the table's key */
    public StreamId createStream(TableId id, UUID table, WriteStream.Kind kind) {
        OpenStreams streams = snapshot.streams().withRoom();
        WriteStream stream = streams.fresh(id, table, kind, now);
        snapshot = snapshot.withStreams(streams.with(stream));
        return stream.id();
    }

    /** Takes a stream's next state. */
    public void putStream(WriteStream stream) {
        snapshot = snapshot.withStreams(snapshot.streams().with(stream));
    }

    /** Drops, with their staged rows, the streams that have expired or lost their tables. */
    public void sweepStreams() {
        snapshot = snapshot.withStreams(snapshot.streams().swept(now, snapshot::hasTableOf));
    }

    public void updatePolicy(ResourceId id, UnaryOperator<Policy> change) {
        if (id instanceof ProjectId project) {
            recordIfImplied(project);
        }
        if (!snapshot.exists(id)) {
            throw CoppiceException.notFound(id);
        }
        setPolicy(id, change.apply(snapshot.policy(id)));
    }

    /** Changes every policy, those of deleted tables and datasets too. */
    public void updateAllPolicies(BiFunction<ResourceId, Policy, Policy> change) {
        snapshot.policies().forEach((id, policy) -> setPolicy(id, change.apply(id, policy)));
        snapshot.deletions().newestFirst().forEach(entry -> {
            Deletion deletion = entry.value();
            Map<ResourceId, Policy> changed = Map.copyOf(Maps.transformEntries(deletion.policies(), change::apply));
            if (!changed.equals(deletion.policies())) {
                snapshot = snapshot.withDeletions(
                        snapshot.deletions().with(entry.number(), deletion.withPolicies(changed)));
            }
        });
    }

    /** As {@link #actAs}, and tables' histories name the job. */
    public void actAs(User user, Author.@Nullable Job job) {
        actAs(user);
        history.setAuthor(new Author(user.name(), job));
    }

    /** The audit list puts the changes from here on down to this user. Those before any are the server's own. */
    public void actAs(User user) {
        if (!user.equals(actor)) {
            auditChanges();
            actor = user;
            history.setAuthor(new Author(user.name(), null));
        }
    }

    /** Adds a line to the audit list, in the same transaction, for what {@link Audit} cannot tell from the change. */
    public void audit(User user, String action) {
        actAs(user);
        auditChanges();
        audited.add(new AuditEntry(now, user.name(), action));
    }

    /** The same for what was done to a table's rows. */
    public void audit(User user, String verb, TableId table) {
        if (table.isLasting()) {
            audit(user, verb + " " + table.describe());
        }
    }

    /** Changes what the database keeps beside the catalog, such as accounts, in one transaction with its audit entry. */
    public void audit(User user, String action, Runnable change) {
        audit(user, action);
        alongside.add(change);
    }

    public List<AuditEntry> audited() {
        auditChanges();
        return audited;
    }

    public boolean writesAlongside() {
        return !alongside.isEmpty();
    }

    public void writeAlongside() {
        alongside.forEach(Runnable::run);
    }

    private void auditChanges() {
        String name = actor == null ? Author.SERVER.user() : actor.name();
        Audit.of(lastAudited, snapshot, actor, now).forEach(action -> audited.add(new AuditEntry(now, name, action)));
        lastAudited = snapshot;
    }

    void checkAbsent(ResourceId id) {
        if (snapshot.exists(id)) {
            throw CoppiceException.alreadyExists(id);
        }
    }

    private void put(Table table) {
        DatasetId dataset = table.id().datasetId();
        snapshot = snapshot.withContents(
                dataset, snapshot.contents(dataset).withTable(table.id().table(), table));
    }

    void setPolicy(ResourceId id, Policy policy) {
        snapshot = snapshot.withPolicy(id, policy);
    }
}
