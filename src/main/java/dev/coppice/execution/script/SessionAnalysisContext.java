package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TimeDecorator;
import dev.coppice.session.Session;
import dev.coppice.session.StatementEnvironment;
import dev.coppice.sql.statement.AnalysisContext;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Answers one statement's analysis from its session. */
record SessionAnalysisContext(Session session, StatementEnvironment environment) implements AnalysisContext {
    @Override
    public DatasetId datasetId(List<String> path) {
        return session.paths().dataset(path);
    }

    @Override
    public TableId tableId(List<String> path) {
        if (session.definedTable(path).isPresent()) {
            throw CoppiceException.invalidQuery(
                    "Table \"" + path.get(0) + "\" is one of the job's tableDefinitions, which can only be queried");
        }
        TableId id = session.paths().table(path);
        TimeDecorator.refuseInSql(id);
        return id;
    }

    @Override
    public TableId permanentTableId(List<String> path) {
        TableId id = tableId(path);
        if (!id.isTemporary()) {
            return id;
        }
        if (path.size() > 1) {
            throw CoppiceException.invalidQuery("_SESSION holds only temporary tables. Use CREATE TEMP TABLE.");
        }
        return session.paths().withoutTemporaryTables().table(path);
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
    public Table tableAt(TableId id, Instant moment) {
        return environment.readWhole(id, moment);
    }
}
