package dev.coppice.engine.duckdb;

import dev.coppice.common.Progress;
import dev.coppice.engine.Engine;
import dev.coppice.engine.Execution;
import dev.coppice.engine.LiteralRows;
import dev.coppice.metadata.CachedBlocks;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileGroup;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.Type;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes a plan as one statement of DuckDB's SQL, made of generated names and literals alone, and runs that. */
public final class DuckDbEngine implements Engine {
    /** Waking more threads for less than this costs more than it saves, and its reading is no measure of progress. */
    private static final int ONE_THREADS_BYTES = 1 << 20;

    private final DuckDb database;

    public DuckDbEngine(DuckDb database) {
        this.database = database;
    }

    @Override
    public Execution run(Rel plan, Function<Scan, List<FileGroup>> inputs, Progress progress) {
        return run(plan, inputs, progress, true);
    }

    /**
     * DuckDB streams rows in order on one thread only. Told that it need not, it shuffles even those of an ORDER BY. A LIMIT
     * runs on many threads anyway, and should give the same rows each time.
     */
    @Override
    public Execution runInAnyOrder(Rel plan, Function<Scan, List<FileGroup>> inputs, Progress progress) {
        return run(
                plan,
                inputs,
                progress,
                plan.nodes().stream().anyMatch(node -> node instanceof Rel.Sort || node instanceof Rel.Limit));
    }

    private Execution run(Rel plan, Function<Scan, List<FileGroup>> inputs, Progress progress, boolean keepsOrder) {
        progress.check();
        return LiteralRows.of(plan)
                .orElseGet(() -> database.execute(request(plan, inputs, keepsOrder, progress), progress));
    }

    private Request request(Rel plan, Function<Scan, List<FileGroup>> inputs, boolean keepsOrder, Progress progress) {
        Map<Scan, List<FileGroup>> groups = new IdentityHashMap<>();
        JavaCalls calls = new JavaCalls(database.functions(), database.values(), progress);
        Guards guards = new Guards();
        try {
            String sql = DuckDbSteps.statement(plan, calls, guards, scan -> groups.computeIfAbsent(scan, inputs));
            List<Type> types = plan.columns().stream().map(PlanColumn::type).toList();
            ScannedTables tables = ScannedTables.of(groups);
            boolean small = isSmall(groups);
            Request.Mode mode = new Request.Mode(
                    cachesFooters(groups),
                    keepsOrder || small,
                    !guards.sievesLargeValues(),
                    tables.areSeveral(),
                    !small);
            return new Request(sql, types, tables, mode, calls::check, calls::close);
        } catch (RuntimeException | StackOverflowError e) {
            calls.close();
            throw e;
        }
    }

    private static boolean isSmall(Map<Scan, List<FileGroup>> groups) {
        long bytes = groupsOf(groups)
                .map(FileGroup::cached)
                .filter(Objects::nonNull)
                .mapToLong(CachedBlocks::bytes)
                .sum();
        for (Iterator<Path> files = filesOf(groups).iterator(); files.hasNext() && bytes < ONE_THREADS_BYTES; ) {
            bytes += files.next().toFile().length();
        }
        return bytes < ONE_THREADS_BYTES;
    }

    private static Stream<FileGroup> groupsOf(Map<Scan, List<FileGroup>> groups) {
        return groups.values().stream().flatMap(List::stream);
    }

    /** Those of Parquet. */
    private static Stream<Path> filesOf(Map<Scan, List<FileGroup>> groups) {
        return groupsOf(groups).filter(group -> group.cached() == null).flatMap(group -> group.files().stream());
    }

    /** DuckDB would miss a change to a user's file that came within a second of the one before. */
    private boolean cachesFooters(Map<Scan, List<FileGroup>> groups) {
        return groups.keySet().stream().noneMatch(scan -> scan.table().definition() instanceof Definition.External)
                && filesOf(groups).anyMatch(database::isTableFile);
    }
}
