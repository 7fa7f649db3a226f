package dev.coppice.execution.read;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.coppice.common.HeapShare.Room;
import java.util.Optional;

/**
 * Room that users may hold for as long as they like. None gets more than they leave free, so the first to fill up has half,
 * the next a quarter, and a newcomer still finds some.
 */
final class FairShare {
    private static final int UNIT = 1 << 10;

    private final Multiset<String> unitsByUser = HashMultiset.create();
    private final int size;

    FairShare(long bytes) {
        this.size = (int) (bytes / UNIT);
    }

    /** Something too large for it counts as a quarter of it. */
    synchronized Optional<Room> takeIfFree(String user, long bytes) {
        int wanted = (int) Math.min(size / 4, bytes / UNIT + 1);
        if (unitsByUser.count(user) + wanted > size - unitsByUser.size() - wanted) {
            return Optional.empty();
        }
        unitsByUser.add(user, wanted);
        return Optional.of(() -> release(user, wanted));
    }

    private synchronized void release(String user, int units) {
        unitsByUser.remove(user, units);
    }
}
