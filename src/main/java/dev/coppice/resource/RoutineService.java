package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.User;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.sql.statement.StoredText;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Stored functions and procedures, as a user may see and change them without SQL. */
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

    /** @param replace whether it must exist already, or must not */
    public Routine put(User user, Routine routine, boolean replace) {
        return put(user, routine, replace, current -> {});
    }

    /** @param precondition sees it in the same commit, and may throw */
    public Routine update(User user, Routine routine, Consumer<Routine> precondition) {
        return put(user, routine, true, precondition);
    }

    private Routine put(User user, Routine routine, boolean replace, Consumer<Routine> precondition) {
        RoutineId id = routine.id();
        try (Session session = sessions.open(user, id.projectId(), id.datasetId(), new Progress())) {
            session.authorize(Permission.ROUTINES_UPDATE, id);
            new StoredText(session.environment(LocalNames.NONE)).check(routine);
            session.commit(draft -> {
                if (!replace && draft.snapshot().exists(id)) {
                    throw CoppiceException.alreadyExists(id);
                }
                draft.snapshot().findRoutine(id).ifPresent(precondition);
                Instant created = replace ? draft.snapshot().routine(id).created() : draft.now();
                draft.putRoutine(new Routine(
                        id,
                        routine.kind(),
                        routine.parameters(),
                        routine.returnType(),
                        routine.body(),
                        routine.description(),
                        created,
                        draft.now()));
            });
            return session.snapshot().routine(id);
        }
    }

    public void delete(User user, RoutineId id) {
        delete(user, id, current -> {});
    }

    /** @param precondition sees it in the same commit, and may throw */
    public void delete(User user, RoutineId id, Consumer<Routine> precondition) {
        sessions.catalog().commit(draft -> {
            new Access(user, draft.snapshot()).check(Permission.ROUTINES_UPDATE, id);
            draft.actAs(user);
            precondition.accept(draft.snapshot().routine(id));
            draft.dropRoutine(id);
        });
    }

    private Snapshot checked(User user, Permission permission, ResourceId resource) {
        Snapshot snapshot = sessions.catalog().snapshot();
        new Access(user, snapshot).check(permission, resource);
        return snapshot;
    }
}
