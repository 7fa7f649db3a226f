package dev.coppice.access;

import dev.coppice.metadata.User;

/** Pairs a user who can sign in with the hash of their password. The name is in lower case. */
public record Account(User user, String passwordHash) {
    public String name() {
        return user.name();
    }

    public boolean admin() {
        return user.admin();
    }

    Account with(String hash, boolean admin) {
        return new Account(new User(name(), admin, user.identity()), hash);
    }
}
