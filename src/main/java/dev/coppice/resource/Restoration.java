package dev.coppice.resource;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Table;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Tells what the restore of an earlier version does to a table or a view.
 *
 * @param asked that version, not all of which comes back
 * @param undone the changes since then, newest first
 * @param expiring the partitions that come back only for the partition expiration to take them
 * @param endsAuthorization whether it is a view that some dataset will no longer authorize
 */
public record Restoration(
        Table present,
        Table asked,
        Table restored,
        List<Revision> undone,
        List<Partition> expiring,
        boolean endsAuthorization) {

    public Revision firstUndone() {
        return undone.get(undone.size() - 1);
    }

    public long expiredRows() {
        return expiring.stream().mapToLong(Partition::rows).sum();
    }

    /** The name that the table had then. */
    public String formerName() {
        return undone.stream()
                .map(Revision::former)
                .filter(Objects::nonNull)
                .map(version -> version.table().id().table())
                .reduce(present.id().table(), (later, earlier) -> earlier);
    }

    /** As when only its name or its expiration has changed, the changes have been undone already, or all would expire again. */
    public boolean changesNothing() {
        List<DataFile> expired = expiring.stream()
                .flatMap(partition -> partition.files().stream())
                .toList();
        return restored.definition().equals(present.definition())
                && restored.schema().columns().equals(present.schema().columns())
                && restored.layout().equals(present.layout())
                && restored.options().equals(present.options())
                && Set.copyOf(restored.replacingFiles(expired, List.of())
                                .files()
                                .list())
                        .equals(Set.copyOf(present.files().list()));
    }
}
