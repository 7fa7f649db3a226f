package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.bucket.BucketPath;
import dev.coppice.bucket.BucketService;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import java.util.List;
import java.util.Optional;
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
        if (!catalog.snapshot().exists(id) && !catalog.snapshot().impliesProjects()) {
            // A kill, or a job that was slow to stop, may have left something of an earlier project of this id.
            afterShutDown.accept(id);
        }
        return catalog.commit(draft -> {
                    draft.createProject(id, name.isBlank() ? id.project() : name.strip());
                    // No bucket's name has a capital or a colon.
                    draft.setBucketTaken(id, buckets.exists(id) || !id.project().matches("[^A-Z:]+"));
                })
                .project(id);
    }

    /** For whoever may shut the project down. */
    public ProjectContents contents(User user, ProjectId id) {
        Snapshot snapshot = catalog.snapshot();
        new Access(user, snapshot).check(Permission.PROJECTS_SET_POLICY, id);
        List<DatasetId> datasets = snapshot.datasets(id).stream()
                .map(Dataset::id)
                .filter(dataset -> !dataset.isTemporary() && !dataset.isAnonymous())
                .toList();
        List<Table> tables = datasets.stream()
                .flatMap(dataset -> snapshot.tables(dataset).stream())
                .toList();
        long views = tables.stream()
                .filter(table -> table.definition() instanceof Definition.View)
                .count();
        return new ProjectContents(
                datasets.size(),
                tables.size() - views,
                views,
                datasets.stream()
                        .mapToLong(dataset -> snapshot.routines(dataset).size())
                        .sum(),
                tables.stream().mapToLong(table -> table.files().logicalBytes()).sum(),
                bucketOf(id)
                        .filter(bucket -> buckets.exists(id))
                        .map(bucket -> buckets.usage(user, bucket))
                        .orElse(null));
    }

    /** Deletes its datasets and its jobs. Its bucket, if it has one, is left to the admins under the name returned. */
    public Optional<BucketPath> shutDown(User user, ProjectId id) {
        Optional<BucketPath> bucket = bucketOf(id);
        catalog.erase(draft -> {
            new Access(user, draft.snapshot()).check(Permission.PROJECTS_SET_POLICY, id);
            draft.actAs(user);
            draft.dropProject(id);
        });
        afterShutDown.accept(id);
        return bucket.filter(path -> buckets.exists(id)).map(path -> buckets.retire(user, path));
    }

    /** The name of the project's own bucket, which may not be there yet. Empty if an older bucket has that name. */
    private Optional<BucketPath> bucketOf(ProjectId id) {
        return catalog.snapshot()
                .findProject(id)
                .filter(project -> !project.bucketTaken())
                .map(project -> new BucketPath(id.project(), ""));
    }
}
