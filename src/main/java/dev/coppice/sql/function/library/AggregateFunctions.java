package dev.coppice.sql.function.library;

import dev.coppice.sql.function.Family;

final class AggregateFunctions extends Family {

    AggregateFunctions() {
        super("Aggregates");
    }

    @Override
    protected void declare() {}
}
