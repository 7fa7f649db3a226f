package dev.coppice.model;

/** Whoever makes a request. A server's admin may do everything in every project. */
public record User(String name, boolean admin) {

    /** The one person who uses a server that has no accounts, and the first account of one that has. */
    public static final User ADMIN = new User("admin", true);
}
