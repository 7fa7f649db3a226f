package dev.coppice.job.query;

import static java.util.Objects.requireNonNull;

import dev.coppice.engine.Engine;
import dev.coppice.engine.Execution;
import dev.coppice.job.record.Figures;
import dev.coppice.job.session.Session;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.RowStream;
import dev.coppice.model.Table;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.pruning.Reading;
import dev.coppice.pruning.shortcut.Shortcuts;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A plan that is pruned and ready to run. */
public final class PreparedQuery {
    private final Engine engine;
    private final ScanInputs inputs;
    private final Session session;
    private QueryPruning pruning;
    private Figures figures;
    private @Nullable Execution execution;

    PreparedQuery(QueryPruning pruning, Figures estimate, Engine engine, ScanInputs inputs, Session session) {
        this.pruning = pruning;
        this.figures = estimate;
        this.engine = engine;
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

    /** Runs it. The session's {@code charge} comes first. */
    public RowStream open() {
        List<Table> tables =
                pruning.scans().stream().map(scan -> scan.scan().table()).toList();
        return Damage.naming(tables, () -> {
            Shortcuts shortcuts = new Shortcuts(pruning, this::probe);
            pruning = shortcuts.pruning();
            return run(shortcuts.plan(), shortcuts::readingOf);
        });
    }

    private Optional<List<List<@Nullable Object>>> probe(Rel plan, Function<Scan, Reading> readings) {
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
            Rel lean = new StoredFloats(inputs.storage(), readings).withoutNeedlessChecks(plan);
            execution =
                    engine.run(lean, scan -> requireNonNull(opened.get(scan)).groups(), session.progress());
            return execution.onClose(release);
        } catch (RuntimeException e) {
            release.run();
            throw e;
        }
    }
}
