package dev.coppice.console.past;

import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Table;
import dev.coppice.resource.HistoryService;
import java.time.Duration;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Does what the dialogs that delete a table and a dataset have in common: it tells what is kept, erases, and offers Undo. */
@Component
public class Deletes {
    private final HistoryService histories;

    /**
     * For {@code parts :: keeping}.
     *
     * @param window null where it may not be kept
     */
    public record Keeping(@Nullable Duration window, boolean mayErase) {}

    Deletes(HistoryService histories) {
        this.histories = histories;
    }

    public Keeping keeping(Visitor visitor, DatasetId dataset, Collection<Table> tables) {
        return new Keeping(
                histories.keptFor(dataset, tables).orElse(null),
                histories.mayErase(visitor.user(), dataset.projectId()));
    }

    public Notice run(Visitor visitor, ResourceId id, boolean erase, Runnable delete) {
        if (erase) {
            histories.deleteAndErase(visitor.user(), id, delete);
            return Notice.of("Deleted and erased " + DeletedItem.subject(id) + ".");
        }
        Notice deleted = Notice.of("Deleted " + DeletedItem.subject(id) + ".");
        return histories
                .deleteAndKeep(visitor.user(), id, delete)
                .map(kept -> deleted.undoneBy(DeletedItem.urlOf(kept) + "/restore"))
                .orElse(deleted);
    }
}
