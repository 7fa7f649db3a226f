package dev.coppice.execution.query;

import static java.util.Objects.requireNonNull;

import dev.coppice.common.CoppiceException;
import dev.coppice.engine.Engine;
import dev.coppice.engine.Execution;
import dev.coppice.engine.duckdb.cache.CacheLease;
import dev.coppice.history.Figures;
import dev.coppice.metadata.FileGroup;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.Reading;
import dev.coppice.session.Session;
import dev.coppice.sql.optimizer.NarrowDecimals;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.scan.SplitCache;
import dev.coppice.vector.RowStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a query's plan, and the probes that come before it, on the embedded engine, and counts what they read. */
final class EmbeddedRun {
    private final Engine engine;
    private final ScanInputs inputs;
    private final List<Table> tables;
    private final Session session;
    private Figures figures;
    private @Nullable Execution last;
    private boolean usedScanCache;

    EmbeddedRun(Engine engine, ScanInputs inputs, PreparedQuery query, Session session) {
        this.engine = engine;
        this.inputs = inputs;
        this.tables = query.tables();
        this.figures = query.estimate();
        this.session = session;
    }

    /** The estimate, with the bytes read so far and those of external tables. */
    Figures figures() {
        return figures;
    }

    Execution.Profile profile() {
        return last == null ? Execution.Profile.NONE : last.profile();
    }

    boolean usedScanCache() {
        return usedScanCache;
    }

    /**
     * Gives the reader the rows, from the scan cache where it has them. If the engine then fails, the reader starts over
     * on Parquet alone: the cache may be damaged, and DuckDB may have tried a filter on rows of it that were not chosen.
     */
    <T> T read(Rel plan, Function<Scan, Reading> readings, boolean keepsOrder, Function<RowStream, T> reader) {
        Figures before = figures;
        try (CacheLease lease = inputs.cache().lease()) {
            try {
                T read = reader.apply(open(plan, readings, keepsOrder, new CachedScans(lease, plan, readings)::of));
                usedScanCache = lease.hasServed();
                return read;
            } catch (CoppiceException failure) {
                if (!lease.isSuspectIn(failure)) {
                    throw failure;
                }
            }
        }
        figures = before;
        usedScanCache = false;
        return reader.apply(open(plan, readings, keepsOrder));
    }

    RowStream open(Rel plan, Function<Scan, Reading> readings, boolean keepsOrder) {
        return open(plan, readings, keepsOrder, scan -> SplitCache.NONE);
    }

    private RowStream open(
            Rel plan, Function<Scan, Reading> readings, boolean keepsOrder, Function<Scan, SplitCache> cached) {
        Map<Scan, ScanInput> opened = new HashMap<>();
        Runnable release =
                () -> opened.values().forEach(input -> input.release().run());
        try {
            plan.scans()
                    .forEach(scan -> opened.computeIfAbsent(
                            scan, key -> inputs.open(scan, readings, cached.apply(scan), session)));
            for (ScanInput input : opened.values()) {
                figures = figures.plus(Figures.of(input.bytesProcessed(), input.bytesProcessed(), 0, 1)
                        .withBytesRead(input.bytesRead()));
            }
            NarrowDecimals decimals = inputs.decimals(readings);
            Function<Scan, List<FileGroup>> groups =
                    scan -> requireNonNull(opened.get(decimals.original(scan))).groups();
            Approximations approximations = new Approximations(readings, probe -> start(probe, groups, false));
            Runnable confirm = () -> Damage.naming(tables, session.access(), () -> {
                opened.values().forEach(input -> input.confirm().run());
                return opened;
            });
            Runnable findFault =
                    () -> opened.values().forEach(input -> input.findFault().run());
            return ConfirmedRows.atTheEnd(
                            () -> start(
                                    decimals.narrow(inputs.withoutNeedlessChecks(
                                            approximations.choose(GatheredParts.trim(plan)), readings)),
                                    groups,
                                    keepsOrder),
                            confirm,
                            findFault)
                    .onClose(release);
        } catch (RuntimeException e) {
            release.run();
            throw e;
        }
    }

    private Execution start(Rel plan, Function<Scan, List<FileGroup>> groups, boolean keepsOrder) {
        last = keepsOrder
                ? engine.run(plan, groups, session.progress())
                : engine.runInAnyOrder(plan, groups, session.progress());
        return last;
    }
}
