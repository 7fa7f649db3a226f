package dev.coppice.sql.function.library;

import dev.coppice.sql.function.Family;

final class BitFunctions extends Family {

    BitFunctions() {
        super("Bits");
    }

    @Override
    protected void declare() {}
}
