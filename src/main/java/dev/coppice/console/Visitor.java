package dev.coppice.console;

import dev.coppice.access.Access;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.job.JobOptions;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.User;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells who is asking, in which project, and what they may do. Any of the console's controllers may take one, and
 * templates have it.
 *
 * @param chosen the picked project; null for a user who has none
 */
public record Visitor(Access access, @Nullable ProjectId chosen) {

    public User user() {
        return access.user();
    }

    public String name() {
        return user().name();
    }

    /** False too where the window's project has been shut down, or closed to the user, since it was picked. */
    public boolean hasProject() {
        return chosen != null && access.snapshot().exists(chosen) && access.maySee(chosen);
    }

    /** The project that jobs run in. */
    public ProjectId project() {
        if (chosen == null) {
            throw CoppiceException.invalid(
                    (user().admin() ? "Create a project first" : "Ask an admin for a role in a project")
                            + ": every job runs in one.");
        }
        return chosen;
    }

    public JobOptions jobOptions() {
        return JobOptions.of(user(), project());
    }

    /** For choosing which buttons to show. The services make the checks that count. */
    public boolean may(Permission permission, ResourceId resource) {
        return access.allows(permission, resource);
    }

    /** The console puts no table where it would soon be gone. */
    public boolean mayCreateTablesIn(DatasetId id) {
        return !id.isTemporary() && !id.isAnonymous() && may(Permission.TABLES_CREATE, id);
    }

    /** Where they may create tables, with the picked project's first, and a project's hidden ones last. */
    public List<DatasetId> writableDatasets() {
        return access.snapshot().projects().stream()
                .sorted(Comparator.comparing(project -> !project.id().equals(chosen)))
                .flatMap(project -> access.snapshot().datasets(project.id()).stream()
                        .map(Dataset::id)
                        .sorted(Comparator.comparing(DatasetId::isHidden)))
                .filter(this::mayCreateTablesIn)
                .toList();
    }
}
