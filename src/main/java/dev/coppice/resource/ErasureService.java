package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.Erasure;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.User;
import dev.coppice.session.Sessions;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Consumer;

/** Holds the rules for making the past go before its window has passed. */
public final class ErasureService {
    private final Sessions sessions;
    private final Catalog catalog;
    private final DeletionService deletions;

    public ErasureService(Sessions sessions, DeletionService deletions) {
        this.sessions = sessions;
        this.catalog = sessions.catalog();
        this.deletions = deletions;
    }

    /** It takes the right to shut the project down, which erases too. */
    public boolean mayErase(User user, ProjectId project) {
        return new Access(user, catalog.snapshot()).allows(Permission.PROJECTS_SET_POLICY, project);
    }

    public void checkErase(User user, ProjectId project) {
        new Access(user, catalog.snapshot()).check(Permission.PROJECTS_SET_POLICY, project);
    }

    /** Frees the files of a deleted table or dataset. A dataset takes along the tables that were deleted from it before. */
    public void erase(User user, ProjectId project, UUID deletion) {
        erasing(user, project, draft -> {
            Deletion found = deletions.find(draft.snapshot(), user, project, deletion);
            draft.audit(user, "Erased " + found.resource().describe());
            erase(draft, found);
        });
    }

    /** Runs a deletion, and erases what it deleted. Nothing is deleted unless the user may erase. */
    public void deleteAndErase(User user, ResourceId id, Runnable delete) {
        checkErase(user, id.projectId());
        Instant start = sessions.now();
        delete.run();
        erasing(user, id.projectId(), draft -> {
            draft.audit(user, "Erased " + id.describe());
            deletions.deletedSince(start, id, draft.snapshot()).ifPresent(deletion -> erase(draft, deletion));
        });
    }

    public void eraseHistory(User user, TableId id) {
        eraseHistory(user, id, timeline -> {});
    }

    /**
     * Frees the files of a table's earlier versions.
     *
     * @param precondition sees it in the same commit, and may throw
     */
    public void eraseHistory(User user, TableId id, Consumer<Timeline> precondition) {
        erasing(user, id.projectId(), draft -> {
            precondition.accept(draft.snapshot().timeline(id, draft.now()));
            draft.audit(user, "Erased the history of " + id.describe());
            new Erasure(draft).historyOf(id);
        });
    }

    private void erasing(User user, ProjectId project, Consumer<Draft> change) {
        catalog.erase(draft -> {
            new Access(sessions.accounts().current(user), draft.snapshot())
                    .check(Permission.PROJECTS_SET_POLICY, project);
            change.accept(draft);
        });
    }

    private static void erase(Draft draft, Deletion erased) {
        new Erasure(draft)
                .deletions(
                        deletion -> deletion.id().equals(erased.id()) || DeletionService.isOfDataset(erased, deletion));
    }
}
