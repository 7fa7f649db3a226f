package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Sharing;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.User;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Datasets, as a user may see and change them. */
public final class DatasetService {
    private final Catalog catalog;

    public DatasetService(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Hidden ones too, but not scripts' temporary ones. */
    public List<Dataset> list(User user, ProjectId project) {
        Access access = new Access(user, catalog.snapshot());
        if (access.maySee(project)) {
            access.snapshot().project(project);
        }
        return access.snapshot().datasets(project).stream()
                .filter(dataset -> !dataset.id().isTemporary() && access.maySee(dataset.id()))
                .toList();
    }

    public Dataset get(User user, DatasetId id) {
        Snapshot snapshot = catalog.snapshot();
        new Access(user, snapshot).check(Permission.DATASETS_GET, id);
        return snapshot.dataset(id);
    }

    public Dataset create(User user, Dataset dataset) {
        return create(user, dataset, List.of());
    }

    /** With these grants besides its creator's. */
    public Dataset create(User user, Dataset dataset, List<Grant> grants) {
        Names.checkDataset(dataset.id().dataset());
        return catalog.commit(draft -> {
                    new Access(user, draft.snapshot())
                            .check(Permission.DATASETS_CREATE, dataset.id().projectId());
                    draft.actAs(user);
                    draft.createDataset(dataset, user);
                    grants.forEach(
                            grant -> Sharing.change(draft, user, dataset.id(), policy -> policy.granting(grant)));
                })
                .dataset(dataset.id());
    }

    public Dataset update(User user, DatasetId id, UnaryOperator<Dataset> change) {
        return update(user, id, null, change);
    }

    /** @param grants replace the dataset's own in the same commit, unless null */
    public Dataset update(User user, DatasetId id, @Nullable List<Grant> grants, UnaryOperator<Dataset> change) {
        return catalog.commit(draft -> {
                    new Access(user, draft.snapshot()).check(Permission.DATASETS_UPDATE, id);
                    draft.actAs(user);
                    draft.updateDataset(id, change);
                    if (grants != null) {
                        Sharing.change(draft, user, id, policy -> policy.withGrants(grants));
                    }
                })
                .dataset(id);
    }

    public void delete(User user, DatasetId id, boolean withContents) {
        delete(user, id, withContents, current -> {});
    }

    /** @param precondition sees it in the same commit, and may throw */
    public void delete(User user, DatasetId id, boolean withContents, Consumer<Dataset> precondition) {
        catalog.commit(draft -> {
            new Access(user, draft.snapshot()).check(Permission.DATASETS_DELETE, id);
            draft.actAs(user);
            precondition.accept(draft.snapshot().dataset(id));
            draft.dropDataset(id, withContents);
        });
    }
}
