package dev.coppice.engine.duckdb;

import dev.coppice.engine.Engine;
import dev.coppice.engine.Execution;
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
    private final DuckDb database;

    public DuckDbEngine(DuckDb database) {
        this.database = database;
    }

    @Override
    public Execution run(Rel plan, Function<Scan, List<FileGroup>> inputs, Progress progress) {
        Map<Scan, List<FileGroup>> groups = new IdentityHashMap<>();
        String sql = RelSql.statement(plan, database.functions(), scan -> groups.computeIfAbsent(scan, inputs));
        boolean readsTableFiles = groups.values().stream()
                .flatMap(List::stream)
                .flatMap(group -> group.files().stream())
                .anyMatch(database::isTableFile);
        List<Type> types = plan.columns().stream().map(PlanColumn::type).toList();
        return database.execute(new Request(sql, types, readsTableFiles), progress);
    }
}
