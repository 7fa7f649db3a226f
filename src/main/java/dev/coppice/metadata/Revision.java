package dev.coppice.metadata;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records what one commit did to one table, with all that it takes to undo it.
 *
 * @param baseVersion the version that it changed
 * @param baseTime when that version was made; its own time where there was none
 * @param former that version without its files; null if no more than those changed
 */
public record Revision(
        Instant time,
        Author author,
        Kind kind,
        long baseVersion,
        Instant baseTime,
        @Nullable TableVersion former,
        List<DataFile> removed,
        List<DataFile> added,
        RowChanges rows) {
    /** About how much memory a unit of {@link #weight} stands for. */
    public static final int BYTES_PER_WEIGHT = 250;

    /** A commit that does several of these counts as the last of them in this order. The names are stored. */
    public enum Kind {
        /** The same rows in other files. It makes no version, and users do not see it. */
        RECLUSTER,
        ALTER,
        APPEND,
        /** UPDATE, DELETE, MERGE or TRUNCATE. */
        MUTATE,
        /** Of partitions. */
        EXPIRE,
        /** Of a partition or of all rows. */
        OVERWRITE,
        /** The same rows in another layout, or with other types. */
        REWRITE,
        RENAME,
        /** Of an earlier version. */
        RESTORE,
        REPLACE,
        CREATE,
        DELETE,
        UNDELETE
    }

    /** Whether there was no table before it. */
    public boolean begins() {
        return kind == Kind.CREATE || kind == Kind.UNDELETE;
    }

    /** The files that must stay for as long as it does. One may come twice. Those that it added are a later one's to keep. */
    public Stream<DataFile> keptFiles() {
        return Stream.concat(removed.stream(), rows.files());
    }

    /** About how much memory it takes, where a file or a column counts as one. */
    public long weight() {
        return 1L + removed.size() + added.size() + rows.edits().size() + (former == null ? 0 : weight(former.table()));
    }

    private static long weight(Table table) {
        return weight(table.schema().columns())
                + (table.definition() instanceof Definition.View view
                        ? view.query().length() / BYTES_PER_WEIGHT
                        : 0);
    }

    private static long weight(List<Column> columns) {
        return columns.stream()
                .mapToLong(column -> 1L + column.description().length() / BYTES_PER_WEIGHT + weight(column.fields()))
                .sum();
    }
}
