package dev.coppice.catalog.commit;

import dev.coppice.catalog.snapshot.DatasetContents;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.KeyConstraint;
import dev.coppice.metadata.KeyConstraints;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A draft is the next snapshot while it is being made. Its methods keep the catalog's own rules: valid names, schemas
 * and layouts, no orphans, no duplicates, no conflicts. Who may call them is the caller's concern.
 */
public final class Draft {
    /** No account can have this name. */
    private static final String SERVER = "(Coppice)";

    private final Instant now;
    private final List<AuditEntry> audited = new ArrayList<>();
    private Snapshot snapshot;
    private Snapshot lastAudited;
    private @Nullable User actor;
    private final List<Runnable> alongside = new ArrayList<>();

    public Draft(Snapshot base, Instant now) {
        this.snapshot = base;
        this.lastAudited = base;
        this.now = now;
    }

    /** With all the changes so far. */
    public Snapshot snapshot() {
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

    public void dropProject(ProjectId id) {
        if (!snapshot.exists(id)) {
            throw CoppiceException.notFound(id);
        }
        snapshot.datasets(id).forEach(dataset -> dropDataset(dataset.id(), true));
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
        snapshot = snapshot.withContents(id, null).withPolicy(id, Policy.NONE);
        contents.tables().values().forEach(this::forgetGrants);
        contents.tables().values().forEach(table -> followPrimaryKey(table, null));
        contents.routines().values().forEach(routine -> setPolicy(routine.id(), Policy.NONE));
    }

    /** The table takes its dataset's default expirations, unless it has its own. */
    public void createTable(Table table) {
        checkAbsent(table.id());
        replaceTable(table);
    }

    /** Like {@link #createTable}, but in place of any table of that name, whose grants it keeps. */
    public void replaceTable(Table table) {
        checkName(table.id());
        Dataset dataset = snapshot.dataset(table.id().datasetId());
        recordIfImplied(dataset.id().projectId());
        Optional<Table> old = snapshot.findTable(table.id());
        old.ifPresent(this::withdrawAuthorizations);
        put(checked(Expiry.withDefaults(table, dataset, now)).stamped(now));
        old.ifPresent(replaced -> followPrimaryKey(replaced, table));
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
            applied.ifPresent(this::put);
            return;
        }
        Table old = snapshot.table(id);
        Table changed = checked(applied.orElseThrow(() -> new CommitConflictException(operation)));
        if (!changed.definition().equals(old.definition())) {
            withdrawAuthorizations(old);
        }
        followRenamedColumns(old, changed);
        put(changed.stamped(now));
        followPrimaryKey(old, changed);
    }

    public void renameTable(TableId from, TableId to) {
        checkName(to);
        checkAbsent(to);
        followPrimaryKey(snapshot.table(from), snapshot.table(from).withId(to));
        Table table = snapshot.table(from);
        Policy policy = snapshot.policy(from);
        dropTable(from);
        put(table.withId(to).stamped(now));
        setPolicy(to, policy);
    }

    public void dropTable(TableId id) {
        Table table = snapshot.table(id);
        snapshot = snapshot.withContents(
                id.datasetId(), snapshot.contents(id.datasetId()).withTable(id.table(), null));
        forgetGrants(table);
        followPrimaryKey(table, null);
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

    public void updatePolicy(ResourceId id, UnaryOperator<Policy> change) {
        if (id instanceof ProjectId project) {
            recordIfImplied(project);
        }
        if (!snapshot.exists(id)) {
            throw CoppiceException.notFound(id);
        }
        setPolicy(id, change.apply(snapshot.policy(id)));
    }

    /** The audit list puts the changes from here on down to this user. Those before any are the server's own. */
    public void actAs(User user) {
        if (!user.equals(actor)) {
            auditChanges();
            actor = user;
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
        if (Audit.isListed(table)) {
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
        String name = actor == null ? SERVER : actor.name();
        Audit.of(lastAudited, snapshot, actor, now).forEach(action -> audited.add(new AuditEntry(now, name, action)));
        lastAudited = snapshot;
    }

    private static void checkName(TableId id) {
        Names.checkTable(id.table());
        if (id.isResult()) {
            throw CoppiceException.invalid(id.describe() + " is a query's result, which cannot be written to");
        }
    }

    private void checkAbsent(ResourceId id) {
        if (snapshot.exists(id)) {
            throw CoppiceException.alreadyExists(id);
        }
    }

    private Table checked(Table table) {
        Expiry.checkBounded(table, now);
        table.schema().checkStorable();
        table.layout().check(table.schema());
        Partitioning partitioning = table.layout().partitioning();
        if (table.options().partitionExpiration() != null && !(partitioning instanceof Partitioning.ByTime)) {
            throw CoppiceException.invalid("Partition expiration needs a table that is partitioned by time");
        }
        if (table.options().requirePartitionFilter() && partitioning == null) {
            throw CoppiceException.invalid("require_partition_filter needs a partitioned table");
        }
        if (table.files().partitions().stream()
                        .filter(partition -> !partition.id().isSpecial())
                        .count()
                > Partitioning.MAX_PARTITIONS) {
            throw new CoppiceException(
                    Reason.QUOTA_EXCEEDED,
                    "Quota exceeded: " + table.id().describe() + " would have more than " + Partitioning.MAX_PARTITIONS
                            + " partitions");
        }
        return table;
    }

    private void put(Table table) {
        DatasetId dataset = table.id().datasetId();
        snapshot = snapshot.withContents(
                dataset, snapshot.contents(dataset).withTable(table.id().table(), table));
    }

    private void setPolicy(ResourceId id, Policy policy) {
        snapshot = snapshot.withPolicy(id, policy);
    }

    private void forgetGrants(Table table) {
        setPolicy(table.id(), Policy.NONE);
        withdrawAuthorizations(table);
    }

    /** An owner authorized the view's text, not its name, or whoever may edit the view could read everything. */
    private void withdrawAuthorizations(Table view) {
        if (view.definition() instanceof Definition.View) {
            Grant authorization = Grant.toView(view.id());
            snapshot.policies.forEach((id, policy) -> setPolicy(id, policy.revoking(authorization::equals)));
        }
    }

    private void followPrimaryKey(Table old, @Nullable Table changed) {
        if (KeyConstraints.changesPrimary(old, changed)) {
            for (Table table : snapshot.allTables().toList()) {
                List<KeyConstraint> keys =
                        KeyConstraints.following(table.options().keys(), old, changed);
                if (!keys.equals(table.options().keys())) {
                    put(table.withOptions(table.options().withKeys(keys)).stamped(now));
                }
            }
        }
    }

    private void followRenamedColumns(Table old, Table changed) {
        Policy policy = snapshot.policy(old.id());
        Set<Integer> restricted = policy.restrictedColumns().stream()
                .flatMap(name -> old.schema().column(name).stream())
                .map(Column::id)
                .collect(Collectors.toSet());
        setPolicy(
                old.id(),
                policy.withRestrictedColumns(changed.schema().columns().stream()
                        .filter(column -> restricted.contains(column.id()) || policy.restricts(column.name()))
                        .map(Column::name)
                        .collect(Collectors.toSet())));
    }
}
