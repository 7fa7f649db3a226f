package dev.coppice.engine.spark;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.Threads;
import dev.coppice.engine.Cluster;
import dev.coppice.storage.file.DamagedFileException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * A task's result on its way back, or its failure if that is one of ours. Thrown at Spark, such a failure would be tried
 * again to no purpose, and would arrive as text.
 */
final class Parcel {
    private static final ObjectInputFilter OURS_ONLY =
            ObjectInputFilter.Config.createFilter("dev.coppice.**;java.lang.*;java.util.*;java.time.*;!*");
    private static final ScheduledExecutorService WATCHER =
            Executors.newSingleThreadScheduledExecutor(Threads.named("task-watcher", 0));
    private static final int WATCH_MILLIS = 200;

    private Parcel() {}

    /** On a worker, where Spark stops a task by interrupting its thread. */
    static byte[] of(Cluster.Task<?> task) {
        Progress progress = new Progress();
        Thread runner = Thread.currentThread();
        Future<?> watch = WATCHER.scheduleWithFixedDelay(
                () -> {
                    if (runner.isInterrupted()) {
                        progress.stop(new CoppiceException(Reason.STOPPED, "Spark stopped the task"));
                    }
                },
                WATCH_MILLIS,
                WATCH_MILLIS,
                TimeUnit.MILLISECONDS);
        try {
            return pack(task.run(progress));
        } catch (CoppiceException e) {
            progress.check();
            // Its cause may be of a class that only workers have.
            return pack(new CoppiceException(e.reason(), e.getMessage()));
        } catch (DamagedFileException e) {
            return pack(e);
        } finally {
            watch.cancel(false);
        }
    }

    private static byte[] pack(Object contents) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(contents);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Returns the result, or throws the failure. */
    @SuppressWarnings("unchecked")
    static <R> R open(byte[] parcel) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(parcel))) {
            in.setObjectInputFilter(OURS_ONLY);
            Object contents = in.readObject();
            if (contents instanceof RuntimeException failure) {
                throw failure;
            }
            return (R) contents;
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
