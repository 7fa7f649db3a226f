package dev.coppice.catalog.commit;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Replaces whatever a partition holds at the moment of the commit. It depends on no row that was read, so it conflicts
 * with no change to the rows, and only with the loss of a column that it wrote.
 *
 * @param partition null for the whole table
 */
public record ReplacePartitions(Table base, @Nullable PartitionId partition, List<DataFile> added)
        implements TableOperation {

    @Override
    public Revision.Kind kind() {
        return Revision.Kind.OVERWRITE;
    }

    @Override
    public RowChanges rowChanges(Table current) {
        return RowChanges.ofFiles(removedFrom(current), added);
    }

    @Override
    public Optional<Table> applyTo(Table current) {
        if (!keepsColumns(current)) {
            return Optional.empty();
        }
        return Optional.of(current.replacingFiles(removedFrom(current), added));
    }

    private List<DataFile> removedFrom(Table current) {
        return partition == null ? current.files().list() : current.filesOf(partition);
    }
}
