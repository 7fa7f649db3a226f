package dev.coppice.access;

import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what one user may do, by the grants in one snapshot. Grants pass down from a project to its datasets and
 * tables.
 */
public record Access(User user, Snapshot snapshot) {
    /** Nothing that would share it, change its settings, or leave a routine, which never expires. */
    private static final Set<Permission> IN_ANONYMOUS_DATASET = Set.of(
            Permission.DATASETS_GET,
            Permission.TABLES_LIST,
            Permission.TABLES_GET,
            Permission.TABLES_GET_DATA,
            Permission.TABLES_CREATE,
            Permission.TABLES_UPDATE,
            Permission.TABLES_UPDATE_DATA,
            Permission.TABLES_DELETE);

    public boolean allows(Permission permission, ResourceId resource) {
        if (resource.projectId().equals(ProjectId.PUBLIC)) {
            return Role.DATA_VIEWER.has(permission);
        }
        if (resource.isAnonymous()) {
            // As in any other dataset, owning a copy does not open its restricted columns.
            return ownsAnonymous(resource)
                    && (permission == Permission.RESTRICTED_COLUMNS_GET
                            ? allows(permission, resource.projectId())
                            : IN_ANONYMOUS_DATASET.contains(permission));
        }
        return user.admin()
                || (!isInAnothersScript(resource)
                        && isGranted(resource, grant -> grant.role().has(permission) && grant.reaches(user.name())));
    }

    /** No grant reaches an anonymous dataset, and no admin. It is its owner's while they may run jobs in the project. */
    private boolean ownsAnonymous(ResourceId resource) {
        ProjectId project = resource.projectId();
        return lineage(resource).anyMatch(user.anonymousDataset(project)::equals)
                && allows(Permission.JOBS_CREATE, project);
    }

    /** A grant on a project does not reach the temporary tables of other users. */
    private boolean isInAnothersScript(ResourceId resource) {
        return resource.isTemporary()
                && lineage(resource)
                        .anyMatch(id -> id instanceof DatasetId
                                && snapshot.exists(id)
                                && snapshot.policy(id).grants().stream()
                                        .noneMatch(grant -> grant.reaches(user.name())));
    }

    /** The refusal is the same whether or not the resource exists. */
    public void check(Permission permission, ResourceId resource) {
        if (!allows(permission, resource)) {
            throw denied(permission, resource);
        }
    }

    public void checkAdmin(String action) {
        if (!user.admin()) {
            throw new CoppiceException(Reason.ACCESS_DENIED, "Access Denied: Only an admin may " + action + ".");
        }
    }

    /** Checks a read. One by the text of a view is also allowed by an authorization of that view. */
    public void checkRead(TableId table, @Nullable Table throughView) {
        if (throughView == null || table.isAnonymous() || !isAuthorized(throughView, table)) {
            check(Permission.TABLES_GET_DATA, table);
        }
    }

    /** It covers the view's present text, and not an older one that a transaction sees or a result came from. */
    private boolean isAuthorized(Table view, TableId table) {
        return isGranted(table, Grant.toView(view.id())::equals)
                && snapshot.findTable(view.id()).map(Table::definition).equals(Optional.of(view.definition()));
    }

    /** The folded names of the table's columns that this user may not read, even through an authorized view. */
    public Set<String> deniedColumns(TableId table) {
        Set<String> restricted = snapshot.policyWithTags(table).restrictedColumns();
        return restricted.isEmpty() || allows(Permission.RESTRICTED_COLUMNS_GET, table) ? Set.of() : restricted;
    }

    public boolean allows(Need need) {
        try {
            need.check(this);
            return true;
        } catch (CoppiceException denied) {
            return false;
        }
    }

    /**
     * A server's admin uses any bucket. Anyone else needs the permission on the project that has the bucket.
     *
     * @param path what a refusal names
     */
    public void checkBucket(Permission permission, String bucket, String path) {
        if (!allowsBucket(permission, bucket)) {
            throw new CoppiceException(
                    Reason.ACCESS_DENIED,
                    "Access Denied: File " + path + ": Only an admin may "
                            + (permission == Permission.TABLES_GET_DATA ? "read" : "write") + " it, or whoever has "
                            + permission.id()
                            + " on a project that has the bucket's name and is older than the bucket.");
        }
    }

    public boolean allowsBucket(Permission permission, String bucket) {
        ProjectId id = new ProjectId(bucket);
        return user.admin()
                || (allows(permission, id)
                        && snapshot.findProject(id)
                                .filter(project -> !project.bucketTaken())
                                .isPresent());
    }

    /** Whether the user has any grant on, above or inside the resource, and so may know that it exists. */
    public boolean maySee(ResourceId resource) {
        Predicate<Grant> mine = grant -> grant.reaches(user.name());
        if (resource.isAnonymous()) {
            return ownsAnonymous(resource);
        }
        if (user.admin() || resource.projectId().equals(ProjectId.PUBLIC)) {
            return true;
        }
        if (resource instanceof ProjectId ? isGranted(resource, mine) : allows(Permission.TABLES_LIST, resource)) {
            return true;
        }
        return snapshot.policies().entrySet().stream()
                .anyMatch(entry -> lineage(entry.getKey()).anyMatch(resource::equals)
                        && entry.getValue().grants().stream().anyMatch(mine));
    }

    private boolean isGranted(ResourceId resource, Predicate<Grant> test) {
        return lineage(resource)
                .flatMap(id -> snapshot.policy(id).grants().stream())
                .anyMatch(test);
    }

    private static Stream<ResourceId> lineage(ResourceId resource) {
        return Stream.concat(Stream.of(resource), resource.parent().stream().flatMap(Access::lineage));
    }

    static CoppiceException denied(TableId table, String column) {
        return new CoppiceException(
                Reason.ACCESS_DENIED,
                "Access Denied: " + table.describe()
                        + ": User does not have fine-grained reader permission to get data protected on column " + table
                        + "." + column + ".");
    }

    private static CoppiceException denied(Permission permission, ResourceId resource) {
        String described = resource.describe();
        String kind = Names.fold(described.substring(0, described.indexOf(' ')));
        String named = kind + described.substring(kind.length());
        String cause;
        if (resource instanceof ProjectId) {
            cause = "User does not have " + permission.id() + " permission in " + named + ".";
        } else if (permission == Permission.TABLES_GET_DATA) {
            cause = "User does not have permission to query " + named + ", or perhaps it does not exist.";
        } else {
            cause = "Permission " + permission.id() + " denied on " + named + " (or it may not exist).";
        }
        return new CoppiceException(Reason.ACCESS_DENIED, "Access Denied: " + described + ": " + cause);
    }
}
