package dev.coppice.metadata;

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

    public boolean is(User other) {
        return identity.equals(other.identity);
    }
}
