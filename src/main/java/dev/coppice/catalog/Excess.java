package dev.coppice.catalog;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Revision;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;

/** Works out how much of the past must go, by counting off the oldest changes until the rest is within its budget. */
final class Excess {
    private final HistoryBudget budget;
    private final FileReferences kept;
    private final Horizon readers;
    private final Multiset<String> released = HashMultiset.create();
    private final Queue<Change> oldest = new PriorityQueue<>(Comparator.comparing(Change::time));
    private long bytes;
    private long excessWeight;
    private long shortfall;

    private record Change(Instant time, Runnable countOff) {}

    Excess(HistoryBudget budget, FileReferences kept, Horizon readers) {
        this.budget = budget;
        this.kept = kept;
        this.readers = readers;
        bytes = kept.pastBytes();
        excessWeight = budget.excessWeight(kept);
        shortfall = bytes == 0 ? 0 : budget.shortfall().getAsLong();
        shortfall -= shortfall > 0 ? kept.leavingBytes(readers) : 0;
    }

    /** The time of the newest change that must go; empty if none must. Call it once. */
    Optional<Instant> lastToGo(Snapshot snapshot) {
        if (!remains()) {
            return Optional.empty();
        }
        snapshot.allHistories().forEach(this::queue);
        snapshot.deletions()
                .newestFirst()
                .forEach(entry -> oldest.add(new Change(
                        entry.value().time(),
                        () -> excessWeight -= entry.value().weight())));
        Instant last = Instant.MIN;
        while (remains() && !oldest.isEmpty()) {
            Change change = oldest.remove();
            change.countOff.run();
            last = Comparators.max(last, change.time);
        }
        return Optional.of(last);
    }

    private boolean remains() {
        return bytes > budget.bytes() || excessWeight > 0 || (shortfall > 0 && bytes > 0);
    }

    private void queue(TableHistory history) {
        history.oldest()
                .ifPresent(first -> oldest.add(new Change(first.time(), () -> {
                    TableHistory rest = history.withoutOldest();
                    history.revisions()
                            .compare(
                                    rest.revisions(),
                                    (gone, none) -> countOff(
                                            Objects.requireNonNull(gone).value()));
                    queue(rest);
                })));
    }

    private void countOff(Revision revision) {
        excessWeight -= revision.weight();
        revision.keptFiles().forEach(this::release);
    }

    /** A file that a running job may read gives no room, and that job may be the one that needs it. */
    private void release(DataFile file) {
        if (kept.isFreedBy(released.add(file.path(), 1) + 1, file)) {
            bytes -= file.physicalBytes();
            shortfall -= kept.isPresentTo(readers, file) ? 0 : file.physicalBytes();
        }
    }
}
