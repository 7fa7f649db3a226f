package dev.coppice.engine.duckdb;

import dev.coppice.engine.Engine;
import dev.coppice.engine.Execution;
import dev.coppice.engine.LiteralRows;
import dev.coppice.model.Definition;
import dev.coppice.model.FileGroup;
import dev.coppice.model.Progress;
import dev.coppice.model.Type;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Writes a plan as one statement of DuckDB's SQL, made of generated names and literals alone, and runs that. */
public final class DuckDbEngine implements Engine {
    /** DuckDB gives a thread a row group at a time. */
    private static final int ONE_THREADS_ROWS = 131_072;

    private final DuckDb database;

    public DuckDbEngine(DuckDb database) {
        this.database = database;
    }

    @Override
    public Execution run(Rel plan, Function<Scan, List<FileGroup>> inputs, Progress progress) {
        return run(plan, inputs, progress, true);
    }

    /** DuckDB streams rows in order on one thread only. A LIMIT runs on many, and should give the same rows each time. */
    @Override
    public Execution runInAnyOrder(Rel plan, Function<Scan, List<FileGroup>> inputs, Progress progress) {
        List<Rel> nodes = plan.nodes();
        boolean large = nodes.stream()
                .anyMatch(node ->
                        node instanceof Scan scan && scan.table().files().rows() > ONE_THREADS_ROWS);
        return run(plan, inputs, progress, !large || nodes.stream().anyMatch(Rel.Limit.class::isInstance));
    }

    private Execution run(Rel plan, Function<Scan, List<FileGroup>> inputs, Progress progress, boolean keepsOrder) {
        progress.check();
        return LiteralRows.of(plan).orElseGet(() -> database.execute(request(plan, inputs, keepsOrder), progress));
    }

    private Request request(Rel plan, Function<Scan, List<FileGroup>> inputs, boolean keepsOrder) {
        Map<Scan, List<FileGroup>> groups = new IdentityHashMap<>();
        JavaCalls calls = new JavaCalls(database.functions());
        try {
            String sql = DuckDbSteps.statement(plan, calls, scan -> groups.computeIfAbsent(scan, inputs));
            List<Type> types = plan.columns().stream().map(PlanColumn::type).toList();
            return new Request(sql, types, cachesFooters(groups), keepsOrder, calls::close);
        } catch (RuntimeException | StackOverflowError e) {
            calls.close();
            throw e;
        }
    }

    /** DuckDB would miss a change to a user's file that came within a second of the one before. */
    private boolean cachesFooters(Map<Scan, List<FileGroup>> groups) {
        return groups.keySet().stream().noneMatch(scan -> scan.table().definition() instanceof Definition.External)
                && groups.values().stream()
                        .flatMap(List::stream)
                        .flatMap(group -> group.files().stream())
                        .anyMatch(database::isTableFile);
    }
}
