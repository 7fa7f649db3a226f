package dev.coppice.access;

import dev.coppice.catalog.Snapshot;
import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Grant;
import dev.coppice.model.Names;
import dev.coppice.model.Permission;
import dev.coppice.model.ProjectId;
import dev.coppice.model.Reason;
import dev.coppice.model.ResourceId;
import dev.coppice.model.Role;
import dev.coppice.model.Table;
import dev.coppice.model.TableId;
import dev.coppice.model.User;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one user may do, by the grants in one snapshot. Grants pass down from a project to its datasets and tables. */
public record Access(User user, Snapshot snapshot) {

    public boolean allows(Permission permission, ResourceId resource) {
        if (resource.projectId().equals(ProjectId.PUBLIC)) {
            return Role.DATA_VIEWER.has(permission);
        }
        return user.admin() || isGranted(resource, grant -> grant.role().has(permission) && grant.reaches(user.name()));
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
    public void checkRead(TableId table, @Nullable TableId throughView) {
        if (throughView == null || !isGranted(table, Grant.toView(throughView)::equals)) {
            check(Permission.TABLES_GET_DATA, table);
        }
    }

    /** The folded names of the table's columns that this user may not read, even through an authorized view. */
    public Set<String> deniedColumns(TableId table) {
        Set<String> restricted = snapshot.policy(table).restrictedColumns();
        return restricted.isEmpty() || allows(Permission.RESTRICTED_COLUMNS_GET, table) ? Set.of() : restricted;
    }

    public void checkColumns(TableId table, List<Column> columns) {
        Set<String> denied = deniedColumns(table);
        for (Column column : columns) {
            if (denied.contains(Names.fold(column.name()))) {
                throw new CoppiceException(
                        Reason.ACCESS_DENIED,
                        "Access Denied: " + table.describe()
                                + ": User does not have fine-grained reader permission to get data protected on column "
                                + table + "." + column.name() + ".");
            }
        }
    }

    /** For whatever shows or copies a table without naming columns: its bounds, a copy, an export. */
    public void checkWholeTable(Table table) {
        check(Permission.TABLES_GET_DATA, table.id());
        checkColumns(table.id(), table.schema().columns());
    }

    public boolean allowsWholeTable(TableId table) {
        return allows(Permission.TABLES_GET_DATA, table) && deniedColumns(table).isEmpty();
    }

    /** Whether the user has any grant on, above or inside the resource, and so may know that it exists. */
    public boolean maySee(ResourceId resource) {
        Predicate<Grant> mine = grant -> grant.reaches(user.name());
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
