package dev.coppice.catalog.commit;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Replaces some of the base's files with others, as UPDATE, DELETE and MERGE do. It keeps files that were appended since,
 * and conflicts with a change that has removed any of the same files, or a column that it wrote.
 */
public record OverwriteFiles(Table base, List<DataFile> removed, List<DataFile> added, RowChanges rows)
        implements TableOperation {

    /** Where every row of the old files goes, and every row of the new ones is new. */
    public OverwriteFiles(Table base, List<DataFile> removed, List<DataFile> added) {
        this(base, removed, added, RowChanges.ofFiles(removed, added));
    }

    @Override
    public Revision.Kind kind() {
        return Revision.Kind.MUTATE;
    }

    @Override
    public RowChanges rowChanges(Table current) {
        return rows;
    }

    @Override
    public Optional<Table> applyTo(Table current) {
        if (!added.isEmpty() && !keepsColumns(current)) {
            return Optional.empty();
        }
        if (removed.isEmpty() || Set.copyOf(current.files().list()).containsAll(removed)) {
            return Optional.of(current.replacingFiles(removed, added));
        }
        // Within one version only a RewriteFiles can have come between, so the base's files still hold the table's
        // rows.
        return current.version() == base.version()
                ? Optional.of(current.withFiles(base.files().replacing(removed, added)))
                : Optional.empty();
    }
}
