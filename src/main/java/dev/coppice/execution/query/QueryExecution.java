package dev.coppice.execution.query;

import dev.coppice.common.CoppiceException;
import dev.coppice.engine.Cluster;
import dev.coppice.engine.Engine;
import dev.coppice.engine.Execution;
import dev.coppice.history.Figures;
import dev.coppice.history.Placement;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.pruning.Reading;
import dev.coppice.pruning.shortcut.Shortcuts;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.StagingDirectory;
import dev.coppice.vector.RowStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Executes a prepared query once, by handing it to the run that its route leads to. Nothing is read until it is opened
 * or run on the cluster; afterwards it tells what happened.
 */
public final class QueryExecution {
    private final PreparedQuery query;
    private final Router router;
    private final ScanInputs inputs;
    private final Session session;
    private final Route route;
    private final EmbeddedRun embedded;
    private @Nullable Shortcuts shortcuts;
    private boolean keepsOrder = true;
    private long bytesReadOnCluster;

    QueryExecution(PreparedQuery query, Engine engine, Router router, ScanInputs inputs, Session session) {
        this.query = query;
        this.router = router;
        this.inputs = inputs;
        this.session = session;
        this.embedded = new EmbeddedRun(engine, inputs, query, session);
        this.route = new Route(() ->
                router.place(session, () -> ScanInputs.bytesToRead(shortcuts().plan(), shortcuts()::readingOf)));
    }

    public List<PlanColumn> columns() {
        return query.columns();
    }

    /** Once the query is open, it also says what shortcuts left unread. */
    public QueryPruning pruning() {
        return shortcuts == null ? query.pruning() : shortcuts.pruning();
    }

    /** The estimate. Once the query is open, it has the bytes read too, and those of external tables. */
    public Figures figures() {
        Figures figures = embedded.figures();
        return figures.withBytesRead(figures.bytesRead() + bytesReadOnCluster);
    }

    /** Known once the last row has been read. */
    public Execution.Profile profile() {
        return embedded.profile();
    }

    /** Known once it has run. */
    public @Nullable Placement placement() {
        Placement placement = route.placement();
        return placement != null && embedded.usedScanCache() ? placement.withScanCache() : placement;
    }

    /** For a part of a job whose engine has been chosen already. */
    public QueryExecution placedAt(Placement chosen) {
        route.divert(chosen);
        return this;
    }

    /** For a reader that has no use for the order in which the rows are stored. */
    public QueryExecution inAnyOrder() {
        keepsOrder = false;
        return this;
    }

    /** Runs it on the embedded engine. */
    public RowStream open() {
        return embed(() -> embedded.open(shortcuts().plan(), shortcuts()::readingOf, keepsOrder));
    }

    /** The same with the help of the scan cache, for a reader that closes the rows and can start over. */
    public <T> T read(Function<RowStream, T> reader) {
        return embed(() -> embedded.read(shortcuts().plan(), shortcuts()::readingOf, keepsOrder, reader));
    }

    /** Whether it only passes rows on, with no join or aggregate. */
    public boolean isCopy() {
        return query.pruning().plan().nodes().stream()
                .noneMatch(node -> node instanceof Rel.Aggregate || node instanceof Rel.Join);
    }

    /** Whether it has an ORDER BY at any level. */
    public boolean sorts() {
        return query.pruning().plan().nodes().stream().anyMatch(Rel.Sort.class::isInstance);
    }

    private <T> T embed(Supplier<T> run) {
        return namingDamage(() -> {
            if (route.leadsToCluster()) {
                route.divert(Placement.embedded("Spark runs only SELECT, CREATE TABLE AS SELECT, INSERT and loads."));
            }
            return run.get();
        });
    }

    /**
     * Runs it on the cluster, if it belongs there. Empty if it is to be {@linkplain #open opened} instead.
     *
     * @param keeper takes over the files that the workers write
     */
    public <T> Optional<T> runOnCluster(Supplier<Build> build, Function<StagingDirectory.Work, T> keeper) {
        return router.hasCluster()
                ? namingDamage(() -> route.leadsToCluster() ? runOnCluster(build.get(), keeper) : Optional.empty())
                : Optional.empty();
    }

    private <T> Optional<T> runOnCluster(Build build, Function<StagingDirectory.Work, T> keeper) {
        Function<Scan, Reading> readings = shortcuts()::readingOf;
        Rel plan = inputs.withoutNeedlessChecks(
                build.arrangement().apply(shortcuts().plan()), readings);
        Optional<String> refusal = ClusterRun.refusal(router.cluster(), plan);
        if (refusal.isPresent()) {
            route.divert(Placement.embedded(refusal.get()));
            return Optional.empty();
        }
        try (ClusterRun run = new ClusterRun(router.cluster(), inputs, readings, session)) {
            T kept = keeper.apply(staging -> run.write(plan, build, staging));
            bytesReadOnCluster += run.bytesRead();
            return Optional.of(kept);
        } catch (Cluster.Refused refused) {
            route.divert(Placement.embedded(String.valueOf(refused.getMessage())));
            return Optional.empty();
        }
    }

    private <T> T namingDamage(Supplier<T> read) {
        return Damage.naming(query.tables(), session.access(), read);
    }

    private Shortcuts shortcuts() {
        if (shortcuts == null) {
            shortcuts = new Shortcuts(query.pruning(), this::probe);
        }
        return shortcuts;
    }

    private Optional<List<List<@Nullable Object>>> probe(Rel plan, Function<Scan, Reading> readings) {
        if (router.isTooMuchForServer(session, () -> ScanInputs.bytesToRead(plan, readings))) {
            return Optional.empty();
        }
        try {
            return Optional.of(embedded.read(plan, readings, keepsOrder, RowStream::toList));
        } catch (CoppiceException e) {
            session.progress().check();
            return Optional.empty();
        }
    }
}
