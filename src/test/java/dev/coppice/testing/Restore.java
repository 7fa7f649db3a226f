package dev.coppice.testing;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.User;

/** Undoes what a test did to a project, far more quickly than building its fixture again. */
public final class Restore {

    private Restore() {}

    /** The caller holds a lease on the earlier snapshot. */
    public static void project(Catalog catalog, Snapshot earlier, ProjectId project) {
        catalog.commit(draft -> {
            if (draft.snapshot().exists(project)) {
                draft.dropProject(project);
            }
            draft.createProject(project, earlier.project(project).name());
            for (Dataset dataset : earlier.datasets(project)) {
                draft.createDataset(dataset, User.ADMIN);
                earlier.tables(dataset.id()).forEach(draft::createTable);
                earlier.routines(dataset.id()).forEach(draft::putRoutine);
            }
            earlier.policies().forEach((resource, policy) -> draft.updatePolicy(resource, any -> policy));
        });
    }
}
