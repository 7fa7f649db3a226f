package dev.coppice.catalog.store;

import com.google.common.base.Stopwatch;
import dev.coppice.common.DataDirectory;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file that holds space back for when the disk is full, since dropping a table takes some before it frees any. */
final class ReservedSpace {
    private static final Logger LOG = LoggerFactory.getLogger(ReservedSpace.class);
    private static final long LEAST_BYTES = 8 << 20;
    private static final int STEPS = 8;
    private static final Duration LOAN = Duration.ofSeconds(1);

    private final File file;
    private final File disk;
    private final File catalog;
    private final boolean wanted;
    private final Stopwatch sinceLoan = Stopwatch.createUnstarted();
    private volatile long size;
    private boolean released;

    /** @param disk tells how much space there is */
    ReservedSpace(DataDirectory directory, Path catalog, File disk) {
        this.file = directory.root().resolve("reserve").toFile();
        this.wanted = !directory.ephemeral();
        this.disk = disk;
        this.catalog = catalog.toFile();
        this.size = wantedSize();
    }

    /** Dropping every table rewrites about a third of the catalog's file. */
    private long wantedSize() {
        return wanted ? Math.min(LEAST_BYTES + catalog.length() / 2, disk.getTotalSpace() / STEPS) : 0;
    }

    /** Whether there is no room beside the reserve. Lending some of that makes no difference. */
    synchronized boolean isDiskFull() {
        return disk.getUsableSpace() + file.length() < size + step();
    }

    private long step() {
        return Math.min(size, LEAST_BYTES) / STEPS;
    }

    /** Runs a write to the catalog, with all of the reserve at its disposal if space is short. One at a time. */
    void spendOn(Runnable write, boolean anyway) {
        if (!anyway && disk.getUsableSpace() >= size) {
            write.run();
            return;
        }
        setReleased(true);
        try {
            write.run();
        } finally {
            setReleased(false);
        }
    }

    private synchronized void setReleased(boolean now) {
        released = now;
        if (released) {
            shrinkTo(0);
        } else {
            refill();
        }
    }

    /** Leaves a little space for a query's temporary file. Half of the reserve is never lent. */
    void lend() {
        if (disk.getUsableSpace() < step() / 2) {
            synchronized (this) {
                sinceLoan.reset().start();
                shrinkTo(Math.max(size / 2, file.length() - step()));
            }
        }
    }

    private void shrinkTo(long length) {
        if (length < file.length()) {
            try (RandomAccessFile open = new RandomAccessFile(file, "rw")) {
                open.setLength(length);
            } catch (IOException e) {
                LOG.debug("Could not shrink the reserve", e);
            }
        }
    }

    /** Takes back as much as there is room for, but for a loan that may still be in use. */
    synchronized void refill() {
        size = wantedSize();
        boolean lent = sinceLoan.isRunning() && sinceLoan.elapsed().compareTo(LOAN) < 0;
        long missing = Math.min(size - file.length(), disk.getUsableSpace() - (lent ? step() : 0));
        if (released || missing <= 0) {
            return;
        }
        // Zeros would take no space on a file system that compresses.
        byte[] noise = new byte[64 << 10];
        SplittableRandom random = new SplittableRandom();
        try (OutputStream out = new FileOutputStream(file, true)) {
            for (; missing > 0; missing -= noise.length) {
                random.nextBytes(noise);
                out.write(noise, 0, (int) Math.min(missing, noise.length));
            }
        } catch (IOException e) {
            LOG.debug("Could not fill the reserve", e);
        }
    }
}
