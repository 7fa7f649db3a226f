package dev.coppice.sql.function.library;

import dev.coppice.sql.function.Family;

final class StatisticalFunctions extends Family {

    StatisticalFunctions() {
        super("Statistical aggregates");
    }

    @Override
    protected void declare() {}
}
