package dev.coppice.execution.ddl;

import dev.coppice.access.Sharing;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.MemberId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.history.Effect.Operation;
import dev.coppice.history.Report;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Routine;
import dev.coppice.session.Session;
import dev.coppice.sql.statement.ObjectKind;
import dev.coppice.sql.statement.Statement;
import dev.coppice.sql.statement.Statement.IfTaken;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Runs the DDL of datasets, routines and grants, and every DROP. None of it touches a row. */
public record DefinitionTask(Session session, Map<String, Routine> temporaryRoutines, Report report) {
    public Report run(Statement statement) {
        if (statement instanceof Statement.CreateDataset create) {
            return createDataset(create);
        } else if (statement instanceof Statement.AlterDataset alter) {
            return alterDataset(alter);
        } else if (statement instanceof Statement.CreateRoutine create) {
            return createRoutine(create);
        } else if (statement instanceof Statement.Drop drop) {
            return drop(drop);
        }
        Statement.Share share = (Statement.Share) statement;
        prepareFor(share.resource(), session);
        session.commit(draft -> Sharing.change(draft, session.user(), share.resource(), share.change()));
        return report.withEffect(Operation.ALTER, share.resource());
    }

    /** What comes before any definition changes: a temporary one gets its dataset, and no other may be in a transaction. */
    public static void prepareFor(ResourceId id, Session session) {
        if (isTemporary(id)) {
            session.openTemporaryDataset();
        } else if (session.inTransaction()) {
            throw CoppiceException.invalidQuery(
                    "DDL statements are not supported in a transaction, except for those on temporary tables and functions");
        }
    }

    /** What a CREATE does, given whether its name is taken. */
    static Operation creation(ResourceId id, boolean taken, IfTaken ifTaken) {
        if (!taken) {
            return Operation.CREATE;
        }
        return switch (ifTaken) {
            case FAIL -> throw CoppiceException.alreadyExists(id);
            case REPLACE -> Operation.REPLACE;
            case SKIP -> Operation.SKIP;
        };
    }

    /** Commits a change that tells what it found it had to do. */
    static Operation commit(Session session, Function<Draft, Operation> change) {
        Operation[] done = {Operation.SKIP};
        session.commit(draft -> done[0] = change.apply(draft));
        return done[0];
    }

    private static boolean isTemporary(ResourceId id) {
        return id instanceof MemberId member && member.datasetId().isTemporary();
    }

    private Report createDataset(Statement.CreateDataset create) {
        DatasetId id = create.dataset().id();
        prepareFor(id, session);
        session.authorize(Permission.DATASETS_CREATE, id.projectId());
        Names.checkDataset(id.dataset());
        return committed(id, draft -> {
            Operation operation = creation(id, draft.snapshot().exists(id), create.ifTaken());
            if (operation == Operation.CREATE) {
                draft.createDataset(create.dataset(), session.user());
            }
            return operation;
        });
    }

    private Report alterDataset(Statement.AlterDataset alter) {
        prepareFor(alter.id(), session);
        session.authorize(Permission.DATASETS_UPDATE, alter.id());
        return committed(alter.id(), draft -> {
            if (alter.ifExists() && !draft.snapshot().exists(alter.id())) {
                return Operation.SKIP;
            }
            draft.updateDataset(alter.id(), alter.change());
            return Operation.ALTER;
        });
    }

    private Report createRoutine(Statement.CreateRoutine create) {
        Routine routine = create.routine();
        RoutineId id = routine.id();
        if (isTemporary(id)) {
            Operation operation =
                    creation(id, temporaryRoutines.containsKey(Names.fold(id.routine())), create.ifTaken());
            if (operation != Operation.SKIP) {
                temporaryRoutines.put(Names.fold(id.routine()), routine);
            }
            return report.withEffect(operation, id);
        }
        prepareFor(id, session);
        session.authorize(Permission.ROUTINES_UPDATE, id.datasetId());
        return committed(id, draft -> {
            Optional<Routine> old = draft.snapshot().findRoutine(id);
            Operation operation = creation(id, old.isPresent(), create.ifTaken());
            if (operation != Operation.SKIP) {
                old.ifPresent(replaced -> ObjectKind.of(routine).checkIs(ObjectKind.of(replaced), id));
                draft.putRoutine(routine);
            }
            return operation;
        });
    }

    private Report drop(Statement.Drop drop) {
        ResourceId id = drop.id();
        if (id instanceof RoutineId routine && isTemporary(id)) {
            temporaryRoutines.remove(Names.fold(routine.routine()));
            return report.withEffect(Operation.DROP, id);
        }
        prepareFor(id, session);
        session.authorize(
                id instanceof DatasetId
                        ? Permission.DATASETS_DELETE
                        : id instanceof TableId ? Permission.TABLES_DELETE : Permission.ROUTINES_UPDATE,
                id);
        return committed(id, draft -> {
            if (drop.ifExists() && !draft.snapshot().exists(id)) {
                return Operation.SKIP;
            }
            if (id instanceof TableId table) {
                drop.kind().checkIs(ObjectKind.of(draft.snapshot().table(table)), id);
                draft.dropTable(table);
            } else if (id instanceof RoutineId routine) {
                drop.kind().checkIs(ObjectKind.of(draft.snapshot().routine(routine)), id);
                draft.dropRoutine(routine);
            } else {
                draft.dropDataset((DatasetId) id, drop.cascades());
            }

            return Operation.DROP;
        });
    }

    private Report committed(ResourceId id, Function<Draft, Operation> change) {
        return report.withEffect(commit(session, change), id);
    }
}
