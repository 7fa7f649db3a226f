package dev.coppice.workspace;

import dev.coppice.catalog.store.Database;
import dev.coppice.common.id.ResourceId;
import java.util.Set;

/** The dotted names of the datasets and tables that each user has starred. */
public final class Stars {
    private final PersonalItems<String> names;

    public Stars(Database database) {
        this.names = new PersonalItems<>(database, "star", String.class);
    }

    public Set<String> of(String user) {
        return Set.copyOf(names.list(user));
    }

    public void toggle(String user, ResourceId resource) {
        if (!names.remove(user, resource.toString())) {
            names.putDurably(user, resource.toString(), resource.toString());
        }
    }
}
