package dev.coppice.execution.query;

import dev.coppice.common.ByteSizes;
import dev.coppice.engine.Cluster;
import dev.coppice.history.Placement;
import dev.coppice.metadata.EngineKind;
import dev.coppice.session.Session;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Chooses a statement's engine. */
public final class Router {
    public static final Router NO_CLUSTER = new Router(null, Long.MAX_VALUE, false);

    private static final Placement NO_CHOICE = Placement.embedded("");

    private final @Nullable Cluster cluster;
    private final long threshold;
    private final boolean preferred;

    /**
     * @param threshold the most bytes that a statement reads and still runs embedded
     * @param preferred whether the cluster gets smaller ones too
     */
    public Router(@Nullable Cluster cluster, long threshold, boolean preferred) {
        this.cluster = cluster;
        this.threshold = threshold;
        this.preferred = preferred;
    }

    public boolean hasCluster() {
        return cluster != null;
    }

    /** For a statement that has been placed there. */
    public Cluster cluster() {
        return Objects.requireNonNull(cluster);
    }

    /** @param bytes that it must read, which are counted only if they matter */
    public Placement place(Session session, LongSupplier bytes) {
        EngineKind asked = session.askedEngine();
        if (cluster == null) {
            return asked == EngineKind.SPARK
                    ? Placement.embedded("The job asked for Spark, but this server has no cluster.")
                    : NO_CHOICE;
        }
        if (asked != null) {
            return new Placement(asked, "The job asked for it.");
        }
        if (preferred) {
            return new Placement(EngineKind.SPARK, "This server prefers Spark.");
        }
        long count = bytes.getAsLong();
        return new Placement(
                count > threshold ? EngineKind.SPARK : EngineKind.EMBEDDED,
                "It had " + ByteSizes.format(count) + " to read, and Spark takes jobs of over "
                        + ByteSizes.format(threshold) + ".");
    }

    /** Whether work that only the server can do, and that a query can do without, is more than the server should take. */
    boolean isTooMuchForServer(Session session, LongSupplier bytes) {
        return cluster != null && session.askedEngine() != EngineKind.EMBEDDED && bytes.getAsLong() > threshold;
    }
}
