package dev.coppice.console.past;

import com.google.common.collect.ImmutableMap;
import dev.coppice.access.Arrangement;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.Names;
import dev.coppice.console.Formats;
import dev.coppice.console.Visitor;
import dev.coppice.history.JobId;
import dev.coppice.metadata.Author;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableVersion;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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

    /** The query that it took from a view, if it gave it another. */
    public @Nullable String formerQuery() {
        String former = queryOf(step.before());
        return step.after() == null || Objects.equals(former, queryOf(step.after())) ? null : former;
    }

    private static @Nullable String queryOf(@Nullable TableVersion version) {
        return version != null && version.table().definition() instanceof Definition.View view ? view.query() : null;
    }

    /** The statement that gives the table the name that this change took from it, as no restore does. Null if there is none. */
    public @Nullable String renameBack() {
        TableVersion after = step.after();
        return after == null
                        || revision().kind() != Revision.Kind.RENAME
                        || after.table().id().table().equals(formerName)
                ? null
                : "ALTER TABLE " + Names.quote(after.table().id().toString()) + " RENAME TO " + Names.quote(formerName);
    }

    /** None for a restore, whose counts are of whole files, with the rows that were the same in both. */
    public RowChanges rows() {
        return revision().kind() == Revision.Kind.RESTORE
                ? RowChanges.NONE
                : revision().rows();
    }

    /** Whether there are rows to query from before it. */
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

    public String headline(Table table) {
        return headline(revision(), table);
    }

    static String headline(Revision revision, Table table) {
        String noun = table.definition() instanceof Definition.View ? "view" : "table";
        return switch (revision.kind()) {
            case CREATE -> "Created the " + noun;
            case APPEND, MUTATE -> rowsHeadline(revision.rows());
            case ALTER -> "Changed the definition";
            case EXPIRE -> "Partitions expired";
            case OVERWRITE -> revision.added().isEmpty() ? rowsHeadline(revision.rows()) : "Overwrote rows";
            case REWRITE, RECLUSTER -> "Rewrote the table with the same rows";
            case RENAME -> "Renamed the " + noun;
            case RESTORE -> "Restored an earlier version";
            case REPLACE -> "Replaced the " + noun;
            case DELETE -> "Deleted the " + noun;
            case UNDELETE -> "Restored the deleted " + noun;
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
        if (revision().kind() == Revision.Kind.RESTORE && hasAfter()) {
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
        return before == after
                ? "Rows: " + Formats.number(after) + ", before and after"
                : "Rows: from " + Formats.number(before) + " to " + Formats.number(after);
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
