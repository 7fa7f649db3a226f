package dev.coppice.execution.query;

import static java.util.Objects.requireNonNull;

import dev.coppice.common.CoppiceException;
import dev.coppice.engine.Cluster;
import dev.coppice.engine.Engine;
import dev.coppice.engine.Execution;
import dev.coppice.history.Figures;
import dev.coppice.history.Placement;
import dev.coppice.metadata.FileGroup;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.pruning.Reading;
import dev.coppice.pruning.shortcut.Shortcuts;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.StagingDirectory;
import dev.coppice.vector.RowStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A plan that is pruned and ready to run. */
public final class PreparedQuery {
    private final Engine engine;
    private final Router router;
    private final ScanInputs inputs;
    private final Session session;
    private QueryPruning pruning;
    private Figures figures;
    private boolean keepsOrder = true;
    private @Nullable Shortcuts shortcuts;
    private @Nullable Placement placement;
    private @Nullable Execution execution;

    PreparedQuery(
            QueryPruning pruning, Figures estimate, Engine engine, Router router, ScanInputs inputs, Session session) {
        this.pruning = pruning;
        this.figures = estimate;
        this.engine = engine;
        this.router = router;
        this.inputs = inputs;
        this.session = session;
    }

    public List<PlanColumn> columns() {
        return pruning.plan().columns();
    }

    /** Once the query is open, it also says what shortcuts left unread. */
    public QueryPruning pruning() {
        return pruning;
    }

    /** The estimate. Once the query is open, it has the bytes read too, and those of external tables. */
    public Figures figures() {
        return figures;
    }

    /** Known once the last row has been read. */
    public Optional<Execution.Step> profile() {
        return execution == null ? Optional.empty() : execution.profile();
    }

    /** Known once it has run. */
    public @Nullable Placement placement() {
        return placement;
    }

    /** For a part of a job whose engine has been chosen already. */
    public PreparedQuery placedAt(Placement chosen) {
        placement = chosen;
        return this;
    }

    /** For a reader that has no use for the order in which the rows are stored. */
    public PreparedQuery inAnyOrder() {
        keepsOrder = false;
        return this;
    }

    /** Runs it on the embedded engine. The session's {@code charge} comes first. */
    public RowStream open() {
        return namingDamage(() -> {
            if (place().isSpark()) {
                placement = Placement.embedded("Spark runs only SELECT, CREATE TABLE AS SELECT, INSERT and loads.");
            }
            return run(shortcuts().plan(), shortcuts()::readingOf);
        });
    }

    /**
     * Runs it on the cluster, if it belongs there. Empty if it is to be {@linkplain #open opened} instead.
     *
     * @param keeper takes over the files that the workers write
     */
    public <T> Optional<T> runOnCluster(Supplier<Build> build, Function<StagingDirectory.Work, T> keeper) {
        return router.hasCluster()
                ? namingDamage(() -> place().isSpark() ? runOnCluster(build.get(), keeper) : Optional.empty())
                : Optional.empty();
    }

    private <T> Optional<T> runOnCluster(Build build, Function<StagingDirectory.Work, T> keeper) {
        Function<Scan, Reading> readings = shortcuts()::readingOf;
        Rel plan = lean(build.arrangement().apply(shortcuts().plan()), readings);
        Optional<String> refusal = ClusterRun.refusal(router.cluster(), plan);
        if (refusal.isPresent()) {
            placement = Placement.embedded(refusal.get());
            return Optional.empty();
        }
        try (ClusterRun run = new ClusterRun(router.cluster(), inputs, readings, session)) {
            T kept = keeper.apply(staging -> run.write(plan, build, staging));
            figures = figures.plus(Figures.NONE.withBytesRead(run.bytesRead()));
            return Optional.of(kept);
        } catch (Cluster.Refused refused) {
            placement = Placement.embedded(String.valueOf(refused.getMessage()));
            return Optional.empty();
        }
    }

    private <T> T namingDamage(Supplier<T> read) {
        return Damage.naming(
                pruning.scans().stream().map(scan -> scan.scan().table()).toList(), session.access(), read);
    }

    private Shortcuts shortcuts() {
        if (shortcuts == null) {
            shortcuts = new Shortcuts(pruning, this::probe);
            pruning = shortcuts.pruning();
        }
        return shortcuts;
    }

    private Placement place() {
        if (placement == null) {
            placement = router.place(
                    session, () -> ScanInputs.bytesToRead(shortcuts().plan(), shortcuts()::readingOf));
        }
        return placement;
    }

    private Rel lean(Rel plan, Function<Scan, Reading> readings) {
        return new StoredFloats(inputs.storage(), readings).withoutNeedlessChecks(plan);
    }

    private Optional<List<List<@Nullable Object>>> probe(Rel plan, Function<Scan, Reading> readings) {
        if (router.isTooMuchForServer(session, () -> ScanInputs.bytesToRead(plan, readings))) {
            return Optional.empty();
        }
        try {
            return Optional.of(run(plan, readings).toList());
        } catch (CoppiceException e) {
            session.progress().check();
            return Optional.empty();
        }
    }

    private RowStream run(Rel plan, Function<Scan, Reading> readings) {
        Map<Scan, ScanInput> opened = new HashMap<>();
        Runnable release =
                () -> opened.values().forEach(input -> input.release().run());
        try {
            plan.scans().forEach(scan -> opened.computeIfAbsent(scan, key -> inputs.open(scan, readings, session)));
            for (ScanInput input : opened.values()) {
                figures = figures.plus(Figures.of(input.bytesProcessed(), input.bytesProcessed(), 0, 1)
                        .withBytesRead(input.bytesRead()));
            }
            Function<Scan, List<FileGroup>> groups =
                    scan -> requireNonNull(opened.get(scan)).groups();
            Runnable confirm = () -> namingDamage(() -> {
                opened.values().forEach(input -> input.confirm().run());
                return opened;
            });
            Runnable findFault =
                    () -> opened.values().forEach(input -> input.findFault().run());
            return ConfirmedRows.atTheEnd(() -> start(lean(plan, readings), groups), confirm, findFault)
                    .onClose(release);
        } catch (RuntimeException e) {
            release.run();
            throw e;
        }
    }

    private Execution start(Rel plan, Function<Scan, List<FileGroup>> groups) {
        Execution started = keepsOrder
                ? engine.run(plan, groups, session.progress())
                : engine.runInAnyOrder(plan, groups, session.progress());
        execution = started;
        return started;
    }
}
