package dev.coppice.job.statement;

import dev.coppice.job.query.Queries;
import dev.coppice.job.session.Session;
import dev.coppice.job.session.StatementEnvironment;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.DatasetId;
import dev.coppice.model.Permission;
import dev.coppice.model.Routine;
import dev.coppice.model.RoutineId;
import dev.coppice.model.Table;
import dev.coppice.model.TableId;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.statement.Surroundings;
import java.util.List;
import java.util.Optional;

/** Answers one statement's analysis from its session. */
record SessionSurroundings(Session session, StatementEnvironment environment, Queries queries) implements Surroundings {
    @Override
    public DatasetId datasetId(List<String> path) {
        return session.paths().dataset(path);
    }

    @Override
    public TableId tableId(List<String> path) {
        return session.paths().table(path);
    }

    @Override
    public DatasetId temporaryDatasetId() {
        return session.temporaryDataset();
    }

    @Override
    public RoutineId routineId(List<String> path) {
        return (path.size() == 1 ? environment.routine(path).map(Routine::id) : Optional.<RoutineId>empty())
                .or(() -> session.paths().routine(path))
                .orElseThrow(() -> CoppiceException.invalid(
                        "Routine \"" + path.get(0) + "\" must be qualified with a dataset (e.g. dataset.routine)."));
    }

    @Override
    public Table table(TableId id, Permission permission) {
        session.authorize(permission, id);
        return environment.read(id);
    }

    @Override
    public Literal evaluate(Expr constant) {
        return queries.evaluate(List.of(constant), session.progress()).get(0);
    }
}
