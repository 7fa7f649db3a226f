package dev.coppice.common;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/**
 * Limits the heap that large things of one kind take together, by making them wait their turn for room. Each kind has
 * its own, since work that holds room in one may go on to wait in another.
 */
public final class HeapShare {
    private static final int UNIT = 1 << 10;
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final String contents;
    private final Duration longestWait;
    private final Semaphore units;

    /** Something larger still gets in, but alone of its size. It leaves room for smaller things meanwhile. */
    private final int mostForOne;

    /** @param contents what it holds, in the plural, for the error */
    public HeapShare(String contents, int partsOfHeap, Duration longestWait) {
        int size = (int) (Runtime.getRuntime().maxMemory() / partsOfHeap / UNIT);
        this.contents = contents;
        this.longestWait = longestWait;
        this.units = new Semaphore(size);
        this.mostForOne = size / 4 * 3;
    }

    /** Room that is taken until it is closed, once. */
    public interface Room extends AutoCloseable {
        Room NONE = () -> {};

        @Override
        void close();
    }

    /** Waits for room, or fails in the way that clients retry. */
    public Room take(long bytes, Progress progress) {
        int wanted = unitsOf(bytes);
        long start = System.nanoTime();
        while (!Uninterruptibles.tryAcquireUninterruptibly(units, wanted, PAUSE)) {
            progress.check();
            if (System.nanoTime() - start > longestWait.toNanos()) {
                throw new CoppiceException(
                        Reason.RATE_LIMIT_EXCEEDED,
                        "Exceeded rate limits: too many " + contents + " at once for the server's memory. Try again.");
            }
        }
        return () -> units.release(wanted);
    }

    public Optional<Room> takeIfFree(long bytes) {
        int wanted = unitsOf(bytes);
        return units.tryAcquire(wanted) ? Optional.of(() -> units.release(wanted)) : Optional.empty();
    }

    private int unitsOf(long bytes) {
        return (int) Math.min(mostForOne, bytes / UNIT + 1);
    }
}
