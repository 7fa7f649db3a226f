package dev.coppice.workspace;

import dev.coppice.catalog.store.Database;

/** Deletes all that the console keeps for a user, so that a later account of the same name does not inherit it. */
public final class PersonalItems {
    private PersonalItems() {}

    /** Call it within a transaction. */
    public static void forget(Database database, String user) {
        database.repository(EditorTab.Repository.class).deleteByOwner(user);
        database.repository(EditorDefaults.Repository.class).deleteById(user);
        database.repository(SavedQuery.Repository.class).deleteByOwner(user);
        database.repository(Star.Repository.class).deleteByOwner(user);
    }
}
