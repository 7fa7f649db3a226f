package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.history.Effect.Operation;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.User;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.session.StatementEnvironment;
import dev.coppice.sql.statement.ObjectKind;
import dev.coppice.sql.statement.Statement.IfTaken;
import dev.coppice.sql.statement.StoredText;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/**
 * Holds the rules for seeing and changing stored functions and procedures. A statement passes its session. A request
 * passes its user, and gets a session of its own.
 */
public final class RoutineService {
    private final Sessions sessions;

    public RoutineService(Sessions sessions) {
        this.sessions = sessions;
    }

    public List<Routine> list(User user, DatasetId dataset) {
        return List.copyOf(checked(user, Permission.ROUTINES_GET, dataset).routines(dataset));
    }

    public Routine get(User user, RoutineId id) {
        return checked(user, Permission.ROUTINES_GET, id).routine(id);
    }

    public Operation create(Session session, Routine routine, IfTaken ifTaken) {
        RoutineId id = routine.id();
        check(session, routine);
        return Definitions.commit(session, draft -> {
            Operation operation = Definitions.creation(id, draft.snapshot().exists(id), ifTaken);
            if (operation != Operation.SKIP) {
                put(draft, routine, draft.now());
            }
            return operation;
        });
    }

    public Routine create(User user, Routine routine) {
        try (Session session = Definitions.open(sessions, user, routine.id())) {
            create(session, routine, IfTaken.FAIL);
            return session.snapshot().routine(routine.id());
        }
    }

    /** @param precondition sees the old one in the same commit, and may throw */
    public Routine update(User user, Routine routine, Consumer<Routine> precondition) {
        try (Session session = Definitions.open(sessions, user, routine.id())) {
            check(session, routine);
            session.commit(draft -> {
                Routine old = draft.snapshot().routine(routine.id());
                precondition.accept(old);
                put(draft, routine, old.created());
            });
            return session.snapshot().routine(routine.id());
        }
    }

    /** @param precondition sees it in the same commit, and may throw */
    public Operation delete(Session session, RoutineId id, boolean ifExists, Consumer<Routine> precondition) {
        Definitions.prepare(session, id);
        session.authorize(Permission.ROUTINES_UPDATE, id);
        return Definitions.commit(session, id, ifExists, Operation.DROP, draft -> {
            precondition.accept(draft.snapshot().routine(id));
            draft.dropRoutine(id);
        });
    }

    public void delete(User user, RoutineId id, Consumer<Routine> precondition) {
        try (Session session = Definitions.open(sessions, user, id)) {
            delete(session, id, false, precondition);
        }
    }

    private static void check(Session session, Routine routine) {
        Definitions.prepare(session, routine.id());
        session.authorize(Permission.ROUTINES_UPDATE, routine.id().datasetId());
        Type returned = routine.returnType();
        if (returned != null && routine.kind() == Routine.Kind.PROCEDURE) {
            throw CoppiceException.invalid("A procedure cannot have a return type");
        }
        if (returned != null
                && routine.kind() == Routine.Kind.TABLE_VALUED_FUNCTION
                && !(returned instanceof StructType columns
                        && columns.fields().stream()
                                .noneMatch(column -> column.name().isEmpty()))) {
            throw CoppiceException.invalid(
                    "A table function returns a table with named columns, not " + returned.sql());
        }
        StatementEnvironment environment = session.environment(LocalNames.NONE);
        new StoredText(environment).check(routine);
        if (environment.dependencies().calls(routine.id())) {
            throw CoppiceException.invalidQuery("The function " + routine.id() + " would call itself");
        }
    }

    /** A routine is replaced only by one of its own kind, since its callers could call no other. */
    private static void put(Draft draft, Routine routine, Instant created) {
        RoutineId id = routine.id();
        draft.snapshot()
                .findRoutine(id)
                .ifPresent(old -> ObjectKind.of(routine).checkIsExactly(ObjectKind.of(old), id));
        draft.putRoutine(new Routine(
                id,
                routine.kind(),
                routine.parameters(),
                routine.returnType(),
                routine.body(),
                routine.description(),
                created,
                draft.now()));
    }

    private Snapshot checked(User user, Permission permission, ResourceId resource) {
        Snapshot snapshot = sessions.catalog().snapshot();
        new Access(user, snapshot).check(permission, resource);
        return snapshot;
    }
}
