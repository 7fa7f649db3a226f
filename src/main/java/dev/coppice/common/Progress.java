package dev.coppice.common;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Tells whoever waits for some work how far it has got, and tells the work when it should stop. */
public final class Progress {
    private final List<Runnable> interrupts = new CopyOnWriteArrayList<>();
    private volatile @Nullable CoppiceException stop;
    private volatile String step = "";
    private volatile DoubleSupplier fraction = () -> Double.NaN;
    private volatile Consumer<Runnable> idling = Runnable::run;

    /** Undoes a registration. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    /** Says what the work is doing, and how to learn how much of that is done: from 0 to 1, or NaN. */
    public void report(String newStep, DoubleSupplier newFraction) {
        step = newStep;
        fraction = newFraction;
    }

    public String step() {
        return step;
    }

    public double fraction() {
        return fraction.getAsDouble();
    }

    /** Asks the work to stop, and to fail with this. */
    public void stop(CoppiceException reason) {
        stop = reason;
        interrupts.forEach(Runnable::run);
    }

    /** Stops the work when the time is up, unless the registration is closed first. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the timer.
    public Registration stopAfter(Duration limit, CoppiceException reason) {
        CompletableFuture<Boolean> late = new CompletableFuture<>();
        late.completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS).thenAccept(isLate -> {
            if (isLate) {
                stop(reason);
            }
        });
        return () -> late.complete(false);
    }

    public boolean isStopped() {
        return stop != null;
    }

    /** Throws if the work was asked to stop. Long loops call it. */
    public void check() {
        CoppiceException reason = stop;
        if (reason != null) {
            throw reason;
        }
    }

    /** Says how the work spends a wait for other work. A job gives up its slot meanwhile. */
    public void idleThrough(Consumer<Runnable> wrapper) {
        idling = wrapper;
    }

    /** Waits for other work, and throws its failure, or the reason for a stop. */
    public void await(CompletableFuture<Void> event) {
        CompletableFuture<Void> wait = event.copy();
        Registration registration = onStop(() -> wait.complete(null));
        try (registration) {
            check();
            idling.accept(wait::join);
        } catch (CompletionException e) {
            throw e.getCause() instanceof CoppiceException failure ? failure : e;
        }
        check();
    }

    /** For work that blocks: how to interrupt it. */
    public Registration onStop(Runnable interrupt) {
        interrupts.add(interrupt);
        return () -> interrupts.remove(interrupt);
    }
}
