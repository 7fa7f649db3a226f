package dev.coppice.execution.query;

import dev.coppice.history.Placement;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds where one query runs: the router is asked once, and the cluster may still hand the query back. */
final class Route {
    private final Supplier<Placement> choice;
    private @Nullable Placement placement;

    Route(Supplier<Placement> choice) {
        this.choice = choice;
    }

    boolean leadsToCluster() {
        if (placement == null) {
            placement = choice.get();
        }
        return placement.isSpark();
    }

    void divert(Placement instead) {
        placement = instead;
    }

    @Nullable
    Placement placement() {
        return placement;
    }
}
