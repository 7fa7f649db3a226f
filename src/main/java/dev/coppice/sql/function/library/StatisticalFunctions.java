package dev.coppice.sql.function.library;

import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.SqlFunction.Trait;
import java.util.List;

final class StatisticalFunctions extends Family {

    StatisticalFunctions() {
        super("Statistics");
    }

    @Override
    protected void declare() {
        spread("STDDEV_POP");
        spread("STDDEV_SAMP").alias("STDDEV");
        spread("VAR_POP");
        spread("VAR_SAMP").alias("VARIANCE");
        for (String name : List.of("COVAR_POP", "COVAR_SAMP")) {
            aggregate(name, FloatTotals.spread(name, takes(FLOAT64, FLOAT64)));
        }
        aggregate("CORR", FloatTotals.correlation(takes(FLOAT64, FLOAT64)));
    }

    private SqlFunction spread(String name) {
        return aggregate(name, FloatTotals.spread(name, takes(FLOAT64))).with(Trait.ALLOWS_DISTINCT);
    }
}
