package dev.coppice.sql.function.library;

import dev.coppice.sql.function.Family;

final class MathFunctions extends Family {

    MathFunctions() {
        super("Mathematics");
    }

    @Override
    protected void declare() {}
}
