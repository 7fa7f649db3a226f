package dev.coppice.catalog.commit;

import dev.coppice.catalog.snapshot.SnapshotDiff;
import dev.coppice.catalog.version.Reclusterings;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.metadata.Author;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TableVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers all that one commit does to a table, which becomes one revision. */
final class PendingRevision {
    private final @Nullable TableVersion before;
    private final List<RowChanges> rows = new ArrayList<>();
    private Revision.Kind kind = Revision.Kind.RECLUSTER;

    /** @param before null where there is no table yet */
    PendingRevision(@Nullable TableVersion before) {
        this.before = before;
    }

    void add(Revision.Kind part, RowChanges changes) {
        kind = part.compareTo(kind) > 0 ? part : kind;
        rows.add(changes);
    }

    /** @param after null where the table is deleted */
    TableHistory appendTo(TableHistory history, @Nullable Table after, Author author, Instant now) {
        Table old = before == null ? null : before.table();
        TableFiles oldFiles = old == null ? TableFiles.EMPTY : old.files();
        TableFiles newFiles = after == null ? TableFiles.EMPTY : after.files();
        Revision revision = new Revision(
                now,
                author,
                kind,
                old == null ? 0 : old.version(),
                old == null ? now : old.modified(),
                before == null || (after != null && after.differsOnlyInRows(before.table()))
                        ? null
                        : before.with(before.table().withFiles(TableFiles.EMPTY)),
                SnapshotDiff.onlyIn(oldFiles, newFiles),
                SnapshotDiff.onlyIn(newFiles, oldFiles),
                RowChanges.of(rows));
        return kind == Revision.Kind.RECLUSTER ? Reclusterings.append(history, revision) : history.appending(revision);
    }
}
