package dev.coppice.access;

import dev.coppice.model.User;

/** Someone who can sign in. The name is in lower case. */
public record Account(String name, String passwordHash, boolean admin) {

    public User user() {
        return new User(name, admin);
    }
}
