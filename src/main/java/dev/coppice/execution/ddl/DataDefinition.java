package dev.coppice.execution.ddl;

import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.load.FileStatements;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.history.Effect.Operation;
import dev.coppice.history.Report;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.Definitions;
import dev.coppice.resource.DeletionService;
import dev.coppice.resource.PolicyService;
import dev.coppice.resource.RoutineService;
import dev.coppice.resource.TableService;
import dev.coppice.session.Session;
import dev.coppice.sql.statement.ObjectKind;
import dev.coppice.sql.statement.Statement;
import java.util.List;

/** Translates DDL, GRANT and REVOKE into calls of the services that hold each resource's rules. */
public record DataDefinition(
        DatasetService datasets,
        TableService tables,
        RoutineService routines,
        PolicyService policies,
        DeletionService deletions,
        QueryPlanner queries,
        FileStatements files) {

    public PreparedStatement prepare(Statement statement, Report report, Session session) {
        if (statement instanceof Statement.CreateTable create) {
            return new CreateTableTask(tables, queries, session, report).prepare(create);
        } else if (statement instanceof Statement.CreateExternalTable create) {
            return new CreateTableTask(tables, queries, session, report).prepare(create, files);
        } else if (statement instanceof Statement.AlterTable alter) {
            return new AlterTableTask(tables, queries, session, report).prepare(alter);
        }
        return PreparedStatement.of(() -> commit(statement, report, session));
    }

    private Outcome commit(Statement statement, Report report, Session session) {
        Snapshot before = session.snapshot();
        if (statement instanceof Statement.CreateDataset create) {
            Dataset dataset = create.dataset();
            return done(report, dataset.id(), datasets.create(session, dataset, List.of(), create.ifTaken()));
        } else if (statement instanceof Statement.UndropDataset undrop) {
            return done(
                    report, undrop.id(), deletions.undelete(session, undrop.id(), undrop.location(), undrop.ifTaken()));
        } else if (statement instanceof Statement.AlterDataset alter) {
            Operation operation =
                    datasets.update(session, alter.id(), alter.ifExists(), null, alter.change(), alter.position());
            return done(report, alter.id(), unlessKept(operation, alter.id(), before, session));
        } else if (statement instanceof Statement.CreateRoutine create) {
            return done(report, create.routine().id(), createRoutine(create, session));
        } else if (statement instanceof Statement.Drop drop) {
            return done(report, drop.id(), drop(drop, session));
        }
        Statement.Share share = (Statement.Share) statement;
        policies.change(session, share.resource(), share.change());
        return done(report, share.resource(), unlessKept(Operation.ALTER, share.resource(), before, session));
    }

    /** Tells an alteration that changed something from one that changed only the time of the last change. */
    static Operation unlessKept(Operation operation, ResourceId id, Snapshot before, Session session) {
        Snapshot after = session.snapshot();
        if (operation != Operation.ALTER
                || !before.exists(id)
                || !after.exists(id)
                || !before.policy(id).equals(after.policy(id))) {
            return operation;
        }
        if (id instanceof TableId table) {
            Table now = after.table(table);
            Table old = before.table(table);
            return old.equals(now) || old.stamped(now.modified()).equals(now) ? Operation.KEEP : operation;
        }
        if (id instanceof DatasetId dataset) {
            Dataset now = after.dataset(dataset);
            return before.dataset(dataset).stamped(now.modified()).equals(now) ? Operation.KEEP : operation;
        }
        return Operation.KEEP;
    }

    private Operation createRoutine(Statement.CreateRoutine create, Session session) {
        Routine routine = create.routine();
        if (!routine.id().datasetId().isTemporary()) {
            return routines.create(session, routine, create.ifTaken());
        }
        boolean taken = session.locals().routine(routine.id().routine()).isPresent();
        Operation operation = Definitions.creation(routine.id(), taken, create.ifTaken());
        if (operation != Operation.SKIP) {
            session.locals().define(routine);
        }
        return operation;
    }

    private Operation drop(Statement.Drop drop, Session session) {
        ObjectKind kind = drop.kind();
        if (drop.id() instanceof TableId id) {
            return tables.delete(session, id, drop.ifExists(), table -> kind.checkIs(ObjectKind.of(table), id));
        }
        if (!(drop.id() instanceof RoutineId id)) {
            return datasets.delete(session, (DatasetId) drop.id(), drop.ifExists(), drop.cascades(), contents -> {});
        }
        if (id.datasetId().isTemporary()) {
            session.locals().forgetRoutine(id.routine());
            return Operation.DROP;
        }
        return routines.delete(session, id, drop.ifExists(), routine -> kind.checkIs(ObjectKind.of(routine), id));
    }

    private static Outcome done(Report report, ResourceId id, Operation operation) {
        return Outcome.of(report.withEffect(operation, id));
    }
}
