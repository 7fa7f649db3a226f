package dev.coppice.catalog.commit;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Replaces some of the base's files with others, as UPDATE, DELETE and MERGE do. It keeps files that were appended since,
 * and conflicts with a change that has removed any of the same files, or a column that it wrote.
 */
public record OverwriteFiles(Table base, List<DataFile> removed, List<DataFile> added) implements TableOperation {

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
