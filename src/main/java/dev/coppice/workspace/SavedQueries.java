package dev.coppice.workspace;

import dev.coppice.catalog.store.Database;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps named queries. Only its owner lists or changes one, and anyone with its id may read it. */
public final class SavedQueries {
    public static final int MAX_NAME_LENGTH = 200;

    private final Database database;
    private final Clock clock;

    public SavedQueries(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    /** By name. */
    public List<SavedQuery> list(String user) {
        return queries().findByOwner(user).stream()
                .sorted(Comparator.comparing(SavedQuery::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    public SavedQuery get(String id) {
        return queries().findById(id).orElseThrow(() -> notFound(id));
    }

    public Optional<SavedQuery> findOwn(String user, @Nullable String id) {
        return id == null
                ? Optional.empty()
                : queries().findById(id).filter(query -> query.owner().equals(user));
    }

    /** Saves over the user's own query with this id, or else as a new one. */
    public SavedQuery save(String user, @Nullable String id, String name, String sql) {
        if (name.isBlank() || name.length() > MAX_NAME_LENGTH) {
            throw CoppiceException.invalid("A query's name must have from 1 to " + MAX_NAME_LENGTH + " characters.");
        }
        String key = findOwn(user, id)
                .map(SavedQuery::id)
                .orElseGet(() -> UUID.randomUUID().toString());
        SavedQuery query = new SavedQuery(key, user, name.strip(), sql, clock.instant());
        database.transactDurably(() -> queries().upsert(query));
        return query;
    }

    public void delete(String user, String id) {
        SavedQuery query = findOwn(user, id).orElseThrow(() -> notFound(id));
        database.transactDurably(() -> queries().delete(query));
    }

    private SavedQuery.Repository queries() {
        return database.repository(SavedQuery.Repository.class);
    }

    private static CoppiceException notFound(String id) {
        return new CoppiceException(Reason.NOT_FOUND, "Not found: Saved query " + id);
    }
}
