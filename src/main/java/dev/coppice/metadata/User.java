package dev.coppice.metadata;

import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;

/**
 * Identifies whoever makes a request. A server's admin may do everything in every project.
 *
 * @param identity tells the account from an earlier or a later one of the same name
 */
public record User(String name, boolean admin, String identity) {

    /** The one person who uses a server that has no accounts, and the first account of one that has. */
    public static final User ADMIN = new User("admin", true);

    /** One whose name is their identity. */
    public User(String name, boolean admin) {
        this(name, admin, name);
    }

    /** Where their queries' results are, and any short-lived tables that they put there. */
    public DatasetId anonymousDataset(ProjectId project) {
        return DatasetId.anonymous(project, identity);
    }

    public boolean is(User other) {
        return identity.equals(other.identity);
    }
}
