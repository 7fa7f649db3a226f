package dev.coppice.catalog.version;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TableVersion;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's past, by undoing its revisions from the present backwards.
 *
 * @param id the name that every version is given: today's, or a deleted table's last
 * @param present null if it is deleted
 * @param windowStart nothing can be read from before this, even if it is still kept
 */
public record Timeline(TableId id, @Nullable TableVersion present, TableHistory history, Instant windowStart) {

    /** Pairs a revision with the table on each side of it, without files. A side is null where there was no table. */
    public record Step(
            Revision revision,
            @Nullable TableVersion before,
            @Nullable TableVersion after) {

        /** Whether a column's id means the same on both sides. Otherwise only its name can. */
        public boolean keepsColumnIds() {
            return before != null
                    && after != null
                    && (before.table().key().equals(after.table().key())
                            || revision.kind().compareTo(Revision.Kind.RESTORE) < 0);
        }
    }

    /** The first moment that can be read. */
    public Instant earliest() {
        return Comparators.max(windowStart, oldestVersionTime());
    }

    private Instant oldestVersionTime() {
        return history.oldest()
                .map(Revision::baseTime)
                .orElseGet(() -> present == null ? Instant.MAX : present.table().modified());
    }

    /** Whether every change from this moment on is known. The one that made the oldest version may not be. */
    public boolean isCompleteFrom(Instant moment) {
        return !moment.isBefore(earliest())
                && (moment.isAfter(oldestVersionTime())
                        || history.oldest().filter(Revision::begins).isPresent());
    }

    /** The changes in the window, newest first and without re-clustering. It is lazy. */
    public Stream<Step> steps() {
        return Streams.stream(allSteps())
                .takeWhile(step -> !step.revision.time().isBefore(windowStart))
                .filter(step -> step.revision.kind() != Revision.Kind.RECLUSTER);
    }

    /** The version that was current at this moment. */
    public TableVersion at(Instant moment) {
        if (moment.isBefore(earliest())) {
            throw invalid(moment, cannotReadBefore(earliest()));
        }
        return find(moment).orElseThrow(() -> invalid(moment, "The table was deleted at that time"));
    }

    /** It rounds up, so that the millisecond which it names can be read. */
    public static String cannotReadBefore(Instant earliest) {
        return "Cannot read before " + earliest.plusNanos(999_999).toEpochMilli();
    }

    /** Empty where {@link #at} would throw. */
    public Optional<TableVersion> find(Instant moment) {
        if (moment.isBefore(earliest())) {
            return Optional.empty();
        }
        List<Step> later = Streams.stream(allSteps())
                .takeWhile(step -> step.revision.time().isAfter(moment))
                .toList();
        int count = later.size();
        // A version reads best in its latest files.
        while (count > 0 && later.get(count - 1).revision.kind() == Revision.Kind.RECLUSTER) {
            count--;
        }
        return count == 0 ? Optional.ofNullable(present) : undone(later.subList(0, count));
    }

    /** The present, or what a deleted table was at its end. */
    public TableVersion latest() {
        return present != null ? present : undone(List.of(allSteps().next())).orElseThrow();
    }

    /** The size of the files that are kept for its past alone. A copy of the table may still have some of them. */
    public long physicalBytes() {
        return KeptFiles.bytesBeyond(presentFiles(), history);
    }

    private CoppiceException invalid(Instant moment, String cause) {
        long millis = moment.toEpochMilli();
        return CoppiceException.invalid(
                "Invalid snapshot time " + millis + " for table " + id + "@" + millis + ". " + cause + ".");
    }

    private TableFiles presentFiles() {
        return present == null ? TableFiles.EMPTY : present.table().files();
    }

    private Optional<TableVersion> undone(List<Step> steps) {
        Set<DataFile> newer = new HashSet<>();
        Set<DataFile> older = new HashSet<>();
        for (Step step : steps) {
            move(step.revision.added(), older, newer);
            move(step.revision.removed(), newer, older);
        }
        TableFiles files = presentFiles().reverting(newer, older);
        return Optional.ofNullable(steps.get(steps.size() - 1).before)
                .map(version -> version.with(version.table().withFiles(files)));
    }

    /** A file that came and went again is in neither set. */
    private static void move(Collection<DataFile> files, Set<DataFile> cancelled, Set<DataFile> otherwise) {
        for (DataFile file : files) {
            if (!cancelled.remove(file)) {
                otherwise.add(file);
            }
        }
    }

    private Iterator<Step> allSteps() {
        Iterator<Revision> revisions = history.newestFirst().iterator();
        return new AbstractIterator<>() {
            private @Nullable TableVersion after =
                    present == null ? null : present.with(present.table().withFiles(TableFiles.EMPTY));
            private Set<String> restricted = present == null ? Set.of() : present.restrictedColumns();

            @Override
            protected @Nullable Step computeNext() {
                if (!revisions.hasNext()) {
                    return endOfData();
                }
                Revision revision = revisions.next();
                TableVersion former = revision.former();
                if (former != null) {
                    restricted = restrictedBefore(new Step(revision, former, after), former, restricted);
                }
                TableVersion base = former == null ? after : former;
                Step step = new Step(
                        revision,
                        base == null || revision.begins()
                                ? null
                                : new TableVersion(
                                        base.table().withId(id).asOf(revision.baseVersion(), revision.baseTime()),
                                        restricted),
                        after);
                after = step.before;
                return step;
            }
        };
    }

    /**
     * A column that lives on is restricted if it is later, under whatever name. One that goes stays as it was then. No name
     * is ever let off, since a restore may have brought its column back.
     */
    private static Set<String> restrictedBefore(Step step, TableVersion former, Set<String> later) {
        Set<String> restricted = new HashSet<>(later);
        TableVersion after = step.after;
        // A restore across a change of type keeps the ids too, and cannot be told from one across a replacement.
        Map<Integer, String> laterNames =
                after != null && (step.keepsColumnIds() || step.revision.kind() == Revision.Kind.RESTORE)
                        ? after.table().schema().columns().stream()
                                .collect(Collectors.toMap(Column::id, column -> Names.fold(column.name())))
                        : Map.of();
        former.table().schema().columns().forEach(column -> {
            String name = Names.fold(column.name());
            String laterName = laterNames.get(column.id());
            boolean livesOn = laterName != null && step.keepsColumnIds();
            if ((laterName != null && later.contains(laterName))
                    || (!livesOn && former.restrictedColumns().contains(name))) {
                restricted.add(name);
            }
        });
        return Set.copyOf(restricted);
    }
}
