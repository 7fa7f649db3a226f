package dev.coppice.resource;

import dev.coppice.catalog.commit.Draft;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.id.MemberId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.history.Effect.Operation;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.sql.statement.Statement.IfTaken;
import java.util.function.Consumer;
import java.util.function.Function;

/** Holds the steps that every change to a definition takes, whatever the resource. */
public final class Definitions {
    private Definitions() {}

    /** Call it before any change: a temporary resource gets its dataset, and no other may change in a transaction. */
    public static void prepare(Session session, ResourceId id) {
        if (id instanceof MemberId member && member.datasetId().equals(session.temporaryDataset())) {
            session.openTemporaryDataset();
        } else if (session.inTransaction()) {
            throw CoppiceException.invalidQuery(
                    "DDL statements are not supported in a transaction, except for those on temporary tables and functions");
        }
    }

    /** What a creation does, given whether its name is taken. */
    public static Operation creation(ResourceId id, boolean taken, IfTaken ifTaken) {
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

    /** Commits a change to a resource, or skips it if the resource is missing and may be. */
    static Operation commit(
            Session session, ResourceId id, boolean ifExists, Operation operation, Consumer<Draft> change) {
        return commit(session, draft -> {
            if (ifExists && !draft.snapshot().exists(id)) {
                return Operation.SKIP;
            }
            change.accept(draft);
            return operation;
        });
    }

    /** Opens a session for a request that is not a job. */
    static Session open(Sessions sessions, User user, ResourceId id) {
        return sessions.open(user, id.projectId(), null, new Progress());
    }
}
