package dev.coppice.console.past;

import com.google.common.collect.ImmutableMap;
import dev.coppice.access.Arrangement;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.console.Formats;
import dev.coppice.console.Visitor;
import dev.coppice.history.JobId;
import dev.coppice.metadata.Author;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.TableVersion;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * Describes one change on a table's History tab.
 *
 * @param formerName and {@code name} are the table's on each side of it
 * @param partitions those that it added and removed
 */
record HistoryLine(Timeline.Step step, String formerName, String name, PartitionRows.Difference partitions) {
    private static final int MAX_NAMED_PARTITIONS = 5;

    public Revision revision() {
        return step.revision();
    }

    /** A moment at which the table was as this change found it. */
    public Instant before() {
        return revision().time().minus(1, ChronoUnit.MICROS);
    }

    public boolean hasBefore() {
        return isReadable(step.before());
    }

    public boolean hasAfter() {
        return isReadable(step.after());
    }

    private static boolean isReadable(@Nullable TableVersion version) {
        return version != null && version.table().definition().hasFiles();
    }

    public boolean changedRows() {
        RowChanges rows = revision().rows();
        return hasAfter() && rows.insertedRows() + rows.updatedRows() + rows.deletedRows() > 0;
    }

    /** Null where there is none, or the visitor may not open it. */
    public @Nullable JobId job(Visitor visitor) {
        Author author = revision().author();
        Author.Job job = author.job();
        return job != null
                        && (author.user().equals(visitor.name())
                                || visitor.may(Permission.JOBS_LIST_ALL, job.project()))
                ? new JobId(job.project(), job.id())
                : null;
    }

    public String headline() {
        return headline(revision());
    }

    static String headline(Revision revision) {
        return switch (revision.kind()) {
            case CREATE -> "Created the table";
            case APPEND, MUTATE -> rowsHeadline(revision.rows());
            case ALTER -> "Changed the definition";
            case EXPIRE -> "Partitions expired";
            case OVERWRITE -> revision.added().isEmpty() ? rowsHeadline(revision.rows()) : "Overwrote rows";
            case REWRITE, RECLUSTER -> "Rewrote the table with the same rows";
            case RENAME -> "Renamed the table";
            case RESTORE -> "Restored an earlier version";
            case REPLACE -> "Replaced the table";
            case DELETE -> "Deleted the table";
            case UNDELETE -> "Restored the deleted table";
        };
    }

    /** Such as "Inserted 2 rows, deleted 1 row". */
    private static String rowsHeadline(RowChanges rows) {
        String words = ImmutableMap.of(
                        "inserted", rows.insertedRows(), "updated", rows.updatedRows(), "deleted", rows.deletedRows())
                .entrySet()
                .stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> count.getKey() + " " + Formats.count(count.getValue(), "row"))
                .collect(Collectors.joining(", "));
        return words.isEmpty() ? "Changed no rows" : StringUtils.capitalize(words);
    }

    /** What the headline leaves out, as far as the visitor may know it. */
    public List<String> details(Visitor visitor) {
        TableVersion before = step.before();
        TableVersion after = step.after();
        List<String> details = new ArrayList<>();
        if (!formerName.equals(name) && after != null) {
            details.add("Name: from " + formerName + " to " + name);
        }
        // Its counts are of whole files, with the rows that were the same in both.
        if (revision().kind() == Revision.Kind.RESTORE) {
            details.add(rowsWords(partitions.rowsBefore(), partitions.rowsAfter()));
        }
        if (before != null && after != null && revision().former() != null) {
            details.addAll(DefinitionWords.between(before.table(), after.table(), step.keepsColumnIds()));
        }
        if (showsPartitions(visitor, before) && showsPartitions(visitor, after)) {
            partitionWords("added", partitions.added(), after).ifPresent(details::add);
            partitionWords("removed", partitions.removed(), before).ifPresent(details::add);
        }
        return details;
    }

    static String rowsWords(long before, long after) {
        return "Rows: from " + Formats.number(before) + " to " + Formats.number(after);
    }

    private static boolean showsPartitions(Visitor visitor, @Nullable TableVersion version) {
        return version == null
                || !isReadable(version)
                || Arrangement.PARTITIONS.isOpen(visitor.access(), version.readable());
    }

    private static Optional<String> partitionWords(String verb, List<PartitionId> ids, @Nullable TableVersion in) {
        int unnamed = ids.size() - MAX_NAMED_PARTITIONS;
        return Optional.ofNullable(PartitionRows.partitioning(in))
                .filter(partitioning -> !ids.isEmpty())
                .map(partitioning -> Formats.count(ids.size(), "partition") + " " + verb + ": "
                        + ids.stream()
                                .sorted()
                                .limit(MAX_NAMED_PARTITIONS)
                                .map(partitioning::label)
                                .collect(Collectors.joining(", "))
                        + (unnamed > 0 ? " and " + Formats.number(unnamed) + " more" : ""));
    }
}
