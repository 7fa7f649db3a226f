package dev.coppice.catalog.personal;

import dev.coppice.catalog.Database;
import dev.coppice.catalog.Documents;
import java.util.List;
import java.util.Optional;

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
    public static void forget(Database database, String user) {
        database.transactDurably(sql -> sql.sql("DELETE FROM personal_item WHERE user_name = ?")
                .param(user)
                .update());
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
        database.sql()
                .sql("MERGE INTO personal_item VALUES (?, ?, ?, ?)")
                .params(kind, id, user, Documents.write(item))
                .update();
    }

    void putDurably(String user, String id, T item) {
        database.transactDurably(sql -> put(user, id, item));
    }

    boolean remove(String user, String id) {
        return database.sql()
                        .sql("DELETE FROM personal_item WHERE kind = ? AND id = ? AND user_name = ?")
                        .params(kind, id, user)
                        .update()
                > 0;
    }

    private List<T> select(String condition, Object... parameters) {
        return database.sql()
                .sql("SELECT document FROM personal_item WHERE kind = ? AND " + condition)
                .params(parameters)
                .query((row, index) -> Documents.read(row.getString(1), type))
                .list();
    }
}
