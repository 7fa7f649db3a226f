package dev.coppice.sql.function.library;

import dev.coppice.sql.function.Family;

final class Operators extends Family {

    Operators() {
        super("Operators");
    }

    @Override
    protected void declare() {}
}
