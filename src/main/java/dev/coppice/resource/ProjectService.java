package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.bucket.BucketService;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.User;
import java.util.List;
import java.util.function.Consumer;

/** Holds the rules for seeing, creating and shutting down projects. No statement does these, so it needs no session. */
public final class ProjectService {
    public static final ProjectId FIRST = new ProjectId("my-project");

    private final Catalog catalog;
    private final BucketService buckets;
    private final Consumer<ProjectId> afterShutDown;

    public ProjectService(Catalog catalog, BucketService buckets, Consumer<ProjectId> afterShutDown) {
        this.catalog = catalog;
        this.buckets = buckets;
        this.afterShutDown = afterShutDown;
    }

    /** Makes the public project and the first one in a new catalog. The first does not come back once it is shut down. */
    public void createInitial() {
        catalog.commit(draft -> {
            if (!draft.snapshot().exists(ProjectId.PUBLIC)) {
                draft.createProject(ProjectId.PUBLIC, ProjectId.PUBLIC.project());
                draft.createProject(FIRST, "My project");
            }
        });
    }

    /** Those in which the user has any grant, and the public one. */
    public List<Project> list(User user) {
        Access access = new Access(user, catalog.snapshot());
        return access.snapshot().projects().stream()
                .filter(project -> access.maySee(project.id()))
                .toList();
    }

    public Project get(User user, ProjectId id) {
        Access access = new Access(user, catalog.snapshot());
        return access.snapshot()
                .findProject(id)
                .filter(project -> access.maySee(id))
                .orElseThrow(() -> CoppiceException.notFound(id));
    }

    public Project create(User user, ProjectId id, String name) {
        new Access(user, catalog.snapshot()).checkAdmin("create a project");
        if (name.length() > 100) {
            throw CoppiceException.invalid("A project's name can be at most 100 characters long");
        }
        if (!catalog.snapshot().exists(id)) {
            // A kill, or a job that was slow to stop, may have left something of an earlier project of this id.
            afterShutDown.accept(id);
        }
        return catalog.commit(draft -> {
                    draft.createProject(id, name.isBlank() ? id.project() : name.strip());
                    draft.setBucketTaken(id, buckets.exists(id));
                })
                .project(id);
    }

    /** Deletes its datasets and its jobs, and leaves its bucket to the admins under another name. */
    public void shutDown(User user, ProjectId id) {
        boolean hasBucket = catalog.snapshot()
                .findProject(id)
                .filter(project -> !project.bucketTaken())
                .isPresent();
        catalog.commit(draft -> {
            new Access(user, draft.snapshot()).check(Permission.PROJECTS_SET_POLICY, id);
            draft.actAs(user);
            draft.dropProject(id);
        });
        afterShutDown.accept(id);
        if (hasBucket) {
            buckets.retire(user, id);
        }
    }
}
