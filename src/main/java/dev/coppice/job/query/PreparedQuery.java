package dev.coppice.job.query;

import dev.coppice.engine.Engine;
import dev.coppice.engine.Execution;
import dev.coppice.job.record.Figures;
import dev.coppice.model.Progress;
import dev.coppice.model.RowStream;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A plan that is pruned and ready to run. */
public final class PreparedQuery {
    private final Rel plan;
    private final QueryPruning pruning;
    private final Engine engine;
    private final Function<Scan, ScanInput> inputs;
    private final Progress progress;
    private Figures figures;
    private @Nullable Execution execution;

    PreparedQuery(
            Rel plan,
            QueryPruning pruning,
            Figures estimate,
            Engine engine,
            Function<Scan, ScanInput> inputs,
            Progress progress) {
        this.plan = plan;
        this.pruning = pruning;
        this.figures = estimate;
        this.engine = engine;
        this.inputs = inputs;
        this.progress = progress;
    }

    public List<PlanColumn> columns() {
        return plan.columns();
    }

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

    /** Runs it. The session's {@code charge} comes first. */
    public RowStream open() {
        Map<Scan, ScanInput> opened = new HashMap<>();
        Runnable release =
                () -> opened.values().forEach(input -> input.release().run());
        try {
            plan.scans().forEach(scan -> opened.computeIfAbsent(scan, inputs));
            for (ScanInput input : opened.values()) {
                figures = figures.plus(Figures.of(input.bytesProcessed(), input.bytesProcessed(), 0, 1)
                        .withBytesRead(input.bytesRead()));
            }
            execution = engine.run(
                    plan, scan -> Objects.requireNonNull(opened.get(scan)).groups(), progress);
            return execution.onClose(release);
        } catch (RuntimeException e) {
            release.run();
            throw e;
        }
    }
}
