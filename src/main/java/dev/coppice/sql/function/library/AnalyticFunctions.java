package dev.coppice.sql.function.library;

import dev.coppice.sql.function.Family;

final class AnalyticFunctions extends Family {

    AnalyticFunctions() {
        super("Numbering and navigation");
    }

    @Override
    protected void declare() {}
}
