package dev.coppice.catalog;

import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.Erasure;
import dev.coppice.metadata.Revision;
import java.io.File;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Limits how much of the past is kept.
 *
 * @param bytes of the files that no table has any more
 * @param weight of the revisions and deletions, which are in memory
 * @param shortfall how many bytes the disk has too few
 */
public record HistoryBudget(long bytes, long weight, LongSupplier shortfall) {
    public static final HistoryBudget NONE = new HistoryBudget(0, 0, () -> 0);

    private static final long EPHEMERAL_BYTES = 256 << 20;
    private static final long EPHEMERAL_WEIGHT = 50_000;

    /** More than a write fills between two looks at the disk. */
    private static final long HEADROOM = 2L << 30;

    /** @param bytes null for a quarter of the disk, or for little on an ephemeral server */
    public static HistoryBudget of(File disk, @Nullable Long bytes, boolean ephemeral) {
        long headroom = Math.min(HEADROOM, disk.getTotalSpace() / 10);
        LongSupplier shortfall = () -> headroom - disk.getUsableSpace();
        if (bytes != null && bytes == 0) {
            return new HistoryBudget(0, 0, shortfall);
        }
        return new HistoryBudget(
                bytes != null ? bytes : ephemeral ? EPHEMERAL_BYTES : disk.getTotalSpace() / 4,
                ephemeral ? EPHEMERAL_WEIGHT : Runtime.getRuntime().maxMemory() / 8 / Revision.BYTES_PER_WEIGHT,
                shortfall);
    }

    /** If there is any, a fiftieth more, so that the next commits need no trim. */
    long excessWeight(FileReferences kept) {
        return kept.weight() > weight ? kept.weight() - weight + weight / 50 : 0;
    }

    /** Erases the oldest of the past if there is too much. */
    void enforce(Draft draft, FileReferences kept, Horizon readers) {
        new Excess(this, kept, readers).lastToGo(draft.snapshot()).ifPresent(moment -> new Erasure(draft).upTo(moment));
    }
}
