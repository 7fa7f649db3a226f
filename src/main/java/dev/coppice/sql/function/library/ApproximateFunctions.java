package dev.coppice.sql.function.library;

import dev.coppice.sql.function.Family;

final class ApproximateFunctions extends Family {

    ApproximateFunctions() {
        super("Approximate aggregates");
    }

    @Override
    protected void declare() {}
}
