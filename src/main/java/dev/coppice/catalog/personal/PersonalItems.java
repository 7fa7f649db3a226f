package dev.coppice.catalog.personal;

import dev.coppice.catalog.Database;
import dev.coppice.catalog.Documents;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One kind of the documents that are kept for each user. */
public final class PersonalItems<T> {
    private final Database database;
    private final String kind;
    private final Class<T> type;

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
        return select("user_name = ?", kind, user);
    }

    Optional<T> find(String user, String id) {
        return select("id = ? AND user_name = ?", kind, id, user).stream().findFirst();
    }

    Optional<T> findAnyones(String id) {
        return select("id = ?", kind, id).stream().findFirst();
    }

    void put(String user, String id, T item) {
        database.transact(merging(user, id, item));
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

    private List<T> select(String condition, Object... parameters) {
        return database.sql()
                .sql("SELECT document FROM personal_item WHERE kind = ? AND " + condition)
                .params(parameters)
                .query((row, index) -> Documents.read(row.getString(1), type))
                .list();
    }
}
