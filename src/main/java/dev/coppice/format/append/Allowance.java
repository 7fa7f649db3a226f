package dev.coppice.format.append;

import dev.coppice.common.ByteSizes;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.HeapShare;
import dev.coppice.common.Progress;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StorageForm;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.vector.Vector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/**
 * The heap that one append holds, until it is closed. A few bytes on the wire can stand for many values, so whoever
 * decodes them spends from this first.
 */
public final class Allowance implements AutoCloseable {
    private static final long MOST = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);
    private static final long LEAST_STEP = 16 << 10;
    private static final int OBJECT_BYTES = 64;

    private final Pool pool;
    private final List<HeapShare.Room> rooms = new ArrayList<>();
    private long taken;
    private long spent;

    /** What all appends take together. */
    public static final class Pool {
        private final HeapShare share = new HeapShare("appended rows", 8, Duration.ofMinutes(1));

        /** Lets one append outgrow a full share, or those that fill it could wait on each other for more. */
        private final Semaphore overdraft = new Semaphore(1, true);

        /** Waits for room for what is likely to be spent. */
        public Allowance open(long likelyBytes) {
            long bytes = Math.min(MOST, likelyBytes + LEAST_STEP);
            return new Allowance(this, share.take(bytes, new Progress()), bytes);
        }
    }

    private Allowance(Pool pool, HeapShare.Room room, long bytes) {
        this.pool = pool;
        this.rooms.add(room);
        this.taken = bytes;
    }

    /** What a value takes in a vector, NULL or not, apart from its text and from all but one of its elements. */
    public static long width(Type type) {
        if (type instanceof ArrayType array) {
            return Integer.BYTES + width(array.element());
        }
        if (type instanceof StructType struct) {
            return 1
                    + struct.fields().stream()
                            .mapToLong(field -> width(field.type()))
                            .sum();
        }
        if (type == ScalarType.NUMERIC) {
            return Vector.Numerics.WIDTH;
        }
        return ((ScalarType) type).storageForm() == StorageForm.OBJECTS ? OBJECT_BYTES : Long.BYTES;
    }

    public void spend(long bytes) {
        if (bytes > taken - spent) {
            grow(bytes);
        }
        spent += bytes;
    }

    private void grow(long bytes) {
        if (bytes > MOST - spent) {
            throw CoppiceException.invalid("The request's rows take more than " + ByteSizes.format(MOST)
                    + " of memory, counting the columns that they leave NULL. Send fewer in each request.");
        }
        long wanted = Math.min(MOST, spent + bytes + taken / 2);
        Optional<HeapShare.Room> room = pool.share.takeIfFree(wanted - taken);
        if (room.isEmpty()) {
            pool.overdraft.acquireUninterruptibly();
        }
        rooms.add(room.orElse(pool.overdraft::release));
        taken = room.isPresent() ? wanted : MOST;
    }

    public long spent() {
        return spent;
    }

    @Override
    public void close() {
        rooms.forEach(HeapShare.Room::close);
        rooms.clear();
    }
}
