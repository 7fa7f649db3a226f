package dev.coppice.execution.query;

import static java.util.Objects.requireNonNull;

import dev.coppice.engine.Engine;
import dev.coppice.engine.Execution;
import dev.coppice.history.Figures;
import dev.coppice.metadata.FileGroup;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.Reading;
import dev.coppice.session.Session;
import dev.coppice.sql.optimizer.NarrowDecimals;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.vector.RowStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    Optional<Execution.Step> profile() {
        return last == null ? Optional.empty() : last.profile();
    }

    RowStream open(Rel plan, Function<Scan, Reading> readings, boolean keepsOrder) {
        Map<Scan, ScanInput> opened = new HashMap<>();
        Runnable release =
                () -> opened.values().forEach(input -> input.release().run());
        try {
            plan.scans().forEach(scan -> opened.computeIfAbsent(scan, key -> inputs.open(scan, readings, session)));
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
                                    decimals.narrow(
                                            inputs.withoutNeedlessChecks(approximations.choose(plan), readings)),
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
