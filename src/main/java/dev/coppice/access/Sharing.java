package dev.coppice.access;

import com.google.common.collect.Sets;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.User;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Changes a resource's policy once it has checked that the user may, for Share, GRANT, REVOKE and the API alike. */
public final class Sharing {

    private Sharing() {}

    /** What it takes to see or change a resource's policy. */
    public static Permission permissionFor(ResourceId resource) {
        if (resource instanceof ProjectId) {
            return Permission.PROJECTS_SET_POLICY;
        }
        return resource instanceof DatasetId ? Permission.DATASETS_UPDATE : Permission.TABLES_SET_POLICY;
    }

    /** Checks that the user may, and changes the policy. */
    public static void change(Draft draft, User user, ResourceId resource, UnaryOperator<Policy> change) {
        new Access(user, draft.snapshot()).check(permissionFor(resource), resource);
        Policy before = draft.snapshot().policy(resource);
        draft.actAs(user);
        draft.updatePolicy(resource, change);
        Policy after = draft.snapshot().policy(resource);
        if (resource instanceof DatasetId && hasOwner(before) && !hasOwner(after)) {
            throw CoppiceException.invalid(resource.describe() + " must keep at least one owner");
        }
        if (!after.restrictedColumns().isEmpty()
                && !(resource instanceof TableId table
                        && !(draft.snapshot().table(table).definition() instanceof Definition.View))) {
            throw CoppiceException.invalid(
                    "Only a table's columns can be restricted. For a view, restrict those of the tables that it reads.");
        }
        for (String column : Sets.difference(after.restrictedColumns(), before.restrictedColumns())) {
            if (resource instanceof TableId table
                    && draft.snapshot().table(table).schema().column(column).isEmpty()) {
                throw CoppiceException.invalid(table.describe() + " has no column named " + column);
            }
        }

        for (Grant grant : Sets.difference(Set.copyOf(after.grants()), Set.copyOf(before.grants()))) {
            if (!grant.role().appliesTo(resource)) {
                throw CoppiceException.invalid("The role " + grant.role().id() + " can be granted only on a project");
            }
            grant.view().ifPresent(view -> checkIsView(new Access(user, draft.snapshot()), view));
        }
    }

    public static boolean hasOwner(Policy policy) {
        return policy.grants().stream().anyMatch(grant -> grant.role().has(Permission.DATASETS_DELETE));
    }

    /** Otherwise whoever made a view of that name later would get the access. */
    private static void checkIsView(Access access, TableId view) {
        access.check(Permission.TABLES_GET, view);
        if (!(access.snapshot().table(view).definition() instanceof Definition.View)) {
            throw CoppiceException.invalid(view.describe() + " is not a view, so it cannot be authorized");
        }
    }
}
