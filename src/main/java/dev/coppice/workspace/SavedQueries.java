package dev.coppice.workspace;

import dev.coppice.catalog.store.Database;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import java.nio.charset.StandardCharsets;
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
        return find(id).orElseThrow(() -> notFound(id));
    }

    public Optional<SavedQuery> find(String id) {
        return queries().findById(id);
    }

    public SavedQuery getOwn(String user, String id) {
        return find(id).filter(query -> query.owner().equals(user)).orElseThrow(() -> notFound(id));
    }

    /** @param token random; a request that is sent again with the same one makes no second query */
    public synchronized SavedQuery create(String user, UUID token, String name, String sql) {
        String id = UUID.nameUUIDFromBytes((token + user).getBytes(StandardCharsets.UTF_8))
                .toString();
        return store(new SavedQuery(id, user, checked(name), sql, clock.instant()));
    }

    /** Saves over the given version. Gives nothing, and changes nothing, if a different text was saved since. */
    public synchronized Optional<SavedQuery> save(String user, String id, @Nullable String version, String sql) {
        SavedQuery present = getOwn(user, id);
        if (present.version().equals(SavedQuery.versionOf(sql))) {
            return Optional.of(present);
        }
        return present.version().equals(version)
                ? Optional.of(store(new SavedQuery(id, user, present.name(), sql, clock.instant())))
                : Optional.empty();
    }

    public synchronized SavedQuery rename(String user, String id, String name) {
        SavedQuery present = getOwn(user, id);
        return store(new SavedQuery(id, user, checked(name), present.sql(), present.modified()));
    }

    /** One that is gone already is no error. */
    public synchronized void delete(String user, String id) {
        if (find(id).isPresent()) {
            SavedQuery query = getOwn(user, id);
            database.transactDurably(() -> queries().delete(query));
        }
    }

    private static String checked(String name) {
        if (name.isBlank() || name.length() > MAX_NAME_LENGTH) {
            throw CoppiceException.invalid("A query's name must have from 1 to " + MAX_NAME_LENGTH + " characters.");
        }
        return name.strip();
    }

    private SavedQuery store(SavedQuery query) {
        database.transactDurably(() -> queries().upsert(query));
        return query;
    }

    private SavedQuery.Repository queries() {
        return database.repository(SavedQuery.Repository.class);
    }

    private static CoppiceException notFound(String id) {
        return new CoppiceException(Reason.NOT_FOUND, "Not found: Saved query " + id);
    }
}
