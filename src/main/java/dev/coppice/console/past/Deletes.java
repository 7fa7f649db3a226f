package dev.coppice.console.past;

import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Table;
import dev.coppice.resource.DeletionService;
import dev.coppice.resource.ErasureService;
import java.time.Duration;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Does what the dialogs that delete a table and a dataset have in common: it tells what is kept, erases, and offers Undo. */
@Component
public class Deletes {
    private final DeletionService deletions;
    private final ErasureService erasures;

    /**
     * For {@code parts :: keeping}.
     *
     * @param window null where it may not be kept
     */
    public record Keeping(@Nullable Duration window, boolean mayErase) {}

    Deletes(DeletionService deletions, ErasureService erasures) {
        this.deletions = deletions;
        this.erasures = erasures;
    }

    public Keeping keeping(Visitor visitor, DatasetId dataset, Collection<Table> tables) {
        return new Keeping(
                deletions.keptFor(dataset, tables).orElse(null),
                erasures.mayErase(visitor.user(), dataset.projectId()));
    }

    public Notice run(Visitor visitor, ResourceId id, boolean erase, Runnable delete) {
        if (erase) {
            erasures.deleteAndErase(visitor.user(), id, delete);
            return Notice.of("Deleted and erased " + DeletedItem.subject(id) + ".");
        }
        Notice deleted = Notice.of("Deleted " + DeletedItem.subject(id) + ".");
        return deletions
                .deleteAndKeep(visitor.user(), id, delete)
                .map(kept -> deleted.undoneBy(DeletedItem.urlOf(kept) + "/restore"))
                .orElse(deleted);
    }
}
