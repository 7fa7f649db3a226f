package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Sharing;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.snapshot.DatasetContents;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Position;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.history.Effect.Operation;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.sql.statement.Statement.IfTaken;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Holds the rules for seeing and changing datasets. A statement passes its session. A request passes its user, and gets
 * a session of its own.
 */
public final class DatasetService {
    private final Sessions sessions;
    private final Catalog catalog;

    public DatasetService(Sessions sessions) {
        this.sessions = sessions;
        this.catalog = sessions.catalog();
    }

    /** Hidden ones too, but not scripts' temporary ones. */
    public List<Dataset> list(User user, ProjectId project) {
        Access access = new Access(user, catalog.snapshot());
        if (access.maySee(project)) {
            access.snapshot().project(project);
        }
        return access.snapshot().datasets(project).stream()
                .filter(dataset -> !dataset.id().isTemporary() && access.maySee(dataset.id()))
                .toList();
    }

    public Dataset get(User user, DatasetId id) {
        Snapshot snapshot = catalog.snapshot();
        new Access(user, snapshot).check(Permission.DATASETS_GET, id);
        return snapshot.dataset(id);
    }

    /** With these grants. Its creator is its owner, unless they name one. */
    public Operation create(Session session, Dataset dataset, List<Grant> grants, IfTaken ifTaken) {
        DatasetId id = dataset.id();
        Definitions.prepare(session, id);
        session.authorize(Permission.DATASETS_CREATE, id.projectId());
        Names.checkDataset(id.dataset());
        if (id.isSessionAlias()) {
            // It would take what other users mean for their temporary tables.
            throw CoppiceException.invalid("The dataset ID " + id.dataset() + " is reserved for temporary tables");
        }
        EncryptionKeys.check(dataset.storage(), session.isEphemeral());
        return Definitions.commit(session, draft -> {
            Operation operation = Definitions.creation(id, draft.snapshot().exists(id), ifTaken);
            if (operation != Operation.SKIP) {
                draft.createDataset(dataset, session.user());
                if (!grants.isEmpty()) {
                    Policy given = Policy.NONE.withGrants(grants);
                    Sharing.change(
                            draft, session.user(), id, own -> Sharing.hasOwner(given) ? given : own.granting(grants));
                }
            }
            return operation;
        });
    }

    /** Gives the catalog as it left it, since the grants may leave the user no right to look. */
    public Snapshot create(User user, Dataset dataset, List<Grant> grants) {
        try (Session session = Definitions.open(sessions, user, dataset.id())) {
            create(session, dataset, grants, IfTaken.FAIL);
            return session.snapshot();
        }
    }

    public void create(User user, Dataset dataset) {
        create(user, dataset, List.of());
    }

    /**
     * @param grants replace the dataset's own in the same commit, unless null
     * @param position the change's place in a statement, if it comes from one
     */
    public Operation update(
            Session session,
            DatasetId id,
            boolean ifExists,
            @Nullable List<Grant> grants,
            UnaryOperator<Dataset> change,
            @Nullable Position position) {
        Definitions.prepare(session, id);
        session.authorize(Permission.DATASETS_UPDATE, id);
        return Definitions.commit(session, id, ifExists, Operation.ALTER, draft -> {
            draft.updateDataset(id, old -> inSameLocation(old, change.apply(old), position));
            EncryptionKeys.check(draft.snapshot().dataset(id).storage(), session.isEphemeral());
            if (grants != null) {
                Sharing.change(draft, session.user(), id, policy -> policy.withGrants(grants));
            }
        });
    }

    public Snapshot update(User user, DatasetId id, @Nullable List<Grant> grants, UnaryOperator<Dataset> change) {
        try (Session session = Definitions.open(sessions, user, id)) {
            update(session, id, false, grants, change, null);
            return session.snapshot();
        }
    }

    /** @param precondition sees it in the same commit, and may throw */
    public Operation delete(
            Session session,
            DatasetId id,
            boolean ifExists,
            boolean withContents,
            Consumer<DatasetContents> precondition) {
        Definitions.prepare(session, id);
        session.authorize(Permission.DATASETS_DELETE, id);
        return Definitions.commit(session, id, ifExists, Operation.DROP, draft -> {
            precondition.accept(draft.snapshot().contents(id));
            draft.dropDataset(id, withContents);
        });
    }

    public void delete(User user, DatasetId id, boolean withContents, Consumer<DatasetContents> precondition) {
        try (Session session = Definitions.open(sessions, user, id)) {
            delete(session, id, false, withContents, precondition);
        }
    }

    private static Dataset inSameLocation(Dataset old, Dataset changed, @Nullable Position position) {
        if (!changed.location().equalsIgnoreCase(old.location())) {
            CoppiceException refusal = CoppiceException.invalid("The location of a dataset cannot be changed");
            throw position == null ? refusal : refusal.inStatement().at(position);
        }
        return changed.withLocation(old.location());
    }
}
