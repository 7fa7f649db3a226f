package dev.coppice;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.Threads;
import dev.coppice.job.JobRunner;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Opens and seeds the warehouse on a thread of its own, and closes it if the server's start goes no further. */
final class Opening {
    private final Progress progress = new Progress();
    private @Nullable CompletableFuture<Warehouse> opened;

    /** @param loopback whether the server will listen on loopback alone */
    synchronized CompletableFuture<Warehouse> begin(Settings settings, Clock clock, boolean loopback) {
        progress.check();
        if (settings.openNetwork() && !settings.ephemeral()) {
            throw CoppiceException.invalid("coppice.open-network is only for a server with --coppice.ephemeral. "
                    + "One that keeps its data needs accounts: set COPPICE_ADMIN_PASSWORD.");
        }
        opened = CompletableFuture.supplyAsync(
                () -> open(settings, clock, loopback),
                task -> Threads.named("opening", JobRunner.STACK_BYTES)
                        .newThread(task)
                        .start());
        return opened;
    }

    private Warehouse open(Settings settings, Clock clock, boolean loopback) {
        Warehouse warehouse = Warehouse.open(settings, clock);
        try {
            if (!loopback && !warehouse.hasAccounts() && !settings.openNetwork()) {
                throw CoppiceException.invalid("Coppice has no accounts, so it listens on loopback only. "
                        + "Set COPPICE_ADMIN_PASSWORD to listen on another address"
                        + (settings.ephemeral() ? ", or --coppice.open-network to let everyone there in." : "."));
            }
            warehouse.seed(settings.seed(), progress);
            return warehouse;
        } catch (RuntimeException | Error e) {
            warehouse.close();
            throw e;
        }
    }

    /** Ends a seed that is under way. */
    void stop() {
        progress.stop(new CoppiceException(Reason.STOPPED, "Coppice is shutting down"));
    }

    /** Returns once the warehouse is closed, or has failed to open. */
    synchronized void abandon() {
        stop();
        if (opened != null) {
            opened.thenAccept(Warehouse::close).exceptionally(reported -> null).join();
        }
    }
}
