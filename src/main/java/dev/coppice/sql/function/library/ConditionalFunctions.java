package dev.coppice.sql.function.library;

import dev.coppice.sql.function.Family;

final class ConditionalFunctions extends Family {

    ConditionalFunctions() {
        super("Conditional");
    }

    @Override
    protected void declare() {}
}
