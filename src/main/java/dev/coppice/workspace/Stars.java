package dev.coppice.workspace;

import dev.coppice.catalog.store.Database;
import dev.coppice.common.id.ResourceId;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps the dotted names of the datasets and tables that each user has starred. */
public final class Stars {
    private final Database database;

    public Stars(Database database) {
        this.database = database;
    }

    public Set<String> of(String user) {
        return stars().findByOwner(user).stream().map(Star::resource).collect(Collectors.toUnmodifiableSet());
    }

    public void toggle(String user, ResourceId resource) {
        String name = resource.toString();
        database.transactDurably(() -> stars().findByOwnerAndResource(user, name)
                .ifPresentOrElse(stars()::delete, () -> stars().save(new Star(null, user, name))));
    }

    private Star.Repository stars() {
        return database.repository(Star.Repository.class);
    }
}
