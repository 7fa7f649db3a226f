package dev.coppice.metadata;

import java.util.List;
import java.util.stream.Stream;

/**
 * Says which rows a commit inserted, updated and deleted. The files that joined and left the table cannot tell that, since
 * DML rewrites a changed row's neighbours too.
 *
 * @param inserted files whose rows are all new
 * @param deleted files whose rows all went
 * @param edits files in which DML has listed its changes: an action, the old row's file and place, and the new values
 * @param edited the files that hold those old rows
 */
public record RowChanges(
        List<DataFile> inserted,
        List<DataFile> deleted,
        List<DataFile> edits,
        List<DataFile> edited,
        long insertedRows,
        long updatedRows,
        long deletedRows) {
    public static final RowChanges NONE = ofFiles(List.of(), List.of());

    public static RowChanges ofFiles(List<DataFile> deleted, List<DataFile> inserted) {
        return new RowChanges(
                inserted, deleted, List.of(), List.of(), DataFile.rowsIn(inserted), 0, DataFile.rowsIn(deleted));
    }

    /** Those of all the statements of a transaction. */
    public static RowChanges of(List<RowChanges> parts) {
        return parts.size() == 1
                ? parts.get(0)
                : new RowChanges(
                        parts.stream().flatMap(part -> part.inserted.stream()).toList(),
                        parts.stream().flatMap(part -> part.deleted.stream()).toList(),
                        parts.stream().flatMap(part -> part.edits.stream()).toList(),
                        parts.stream().flatMap(part -> part.edited.stream()).toList(),
                        parts.stream().mapToLong(RowChanges::insertedRows).sum(),
                        parts.stream().mapToLong(RowChanges::updatedRows).sum(),
                        parts.stream().mapToLong(RowChanges::deletedRows).sum());
    }

    public Stream<DataFile> files() {
        return Stream.of(inserted, deleted, edits, edited).flatMap(List::stream);
    }
}
