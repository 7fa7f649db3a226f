package dev.coppice.workspace;

import com.google.common.collect.Maps;
import dev.coppice.catalog.store.Database;
import dev.coppice.catalog.store.Documents;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One kind of the documents that are kept for each user. */
public final class PersonalItems<T> {
    private final Database database;
    private final String kind;
    private final Class<T> type;

    /** What was {@linkplain #put put} while the catalog could not be written, so that the editor still runs queries. */
    private final Map<Key, T> unsaved = new ConcurrentHashMap<>();

    private record Key(String kind, String user, String id) {}

    PersonalItems(Database database, String kind, Class<T> type) {
        this.database = database;
        this.kind = kind;
        this.type = type;
    }

    /** Deletes a user's items of every kind, so that a later account of the same name does not inherit them. */
    public static void forget(JdbcClient sql, String user) {
        sql.sql("DELETE FROM personal_item WHERE user_name = ?").param(user).update();
    }

    List<T> list(String user) {
        Map<Key, T> waiting = Map.copyOf(Maps.filterKeys(unsaved, key -> key.user.equals(user)));
        Map<Key, T> items = select("user_name = ?", kind, user);
        items.putAll(waiting);
        return List.copyOf(items.values());
    }

    Optional<T> find(String user, String id) {
        return Optional.ofNullable(unsaved.get(new Key(kind, user, id)))
                .or(() -> select("id = ? AND user_name = ?", kind, id, user).values().stream()
                        .findFirst());
    }

    Optional<T> findAnyones(String id) {
        return select("id = ?", kind, id).values().stream().findFirst();
    }

    void put(String user, String id, T item) {
        Key key = new Key(kind, user, id);
        unsaved.put(key, item);
        database.transactOrDefer(key, merging(user, id, item), () -> unsaved.remove(key, item));
    }

    void putDurably(String user, String id, T item) {
        database.transactDurably(merging(user, id, item));
    }

    private Consumer<JdbcClient> merging(String user, String id, T item) {
        return sql -> sql.sql("MERGE INTO personal_item VALUES (?, ?, ?, ?)")
                .params(kind, id, user, Documents.write(item))
                .update();
    }

    boolean remove(String user, String id) {
        boolean present = find(user, id).isPresent();
        if (present) {
            database.transactDurably(
                    sql -> sql.sql("DELETE FROM personal_item WHERE kind = ? AND id = ? AND user_name = ?")
                            .params(kind, id, user)
                            .update());
        }
        return present;
    }

    private Map<Key, T> select(String condition, Object... parameters) {
        Map<Key, T> items = new LinkedHashMap<>();
        database.sql()
                .sql("SELECT user_name, id, document FROM personal_item WHERE kind = ? AND " + condition)
                .params(parameters)
                .query(row -> {
                    items.put(
                            new Key(kind, row.getString(1), row.getString(2)), Documents.read(row.getString(3), type));
                });
        return items;
    }
}
