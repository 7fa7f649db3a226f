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
            aggregate(name, takes(FLOAT64, FLOAT64).returns(FLOAT64).template(FloatTotals::spread));
        }
        aggregate("CORR", takes(FLOAT64, FLOAT64).returns(FLOAT64).template(FloatTotals::correlation));
    }

    private SqlFunction spread(String name) {
        return aggregate(name, takes(FLOAT64).returns(FLOAT64).template(FloatTotals::spread))
                .with(Trait.ALLOWS_DISTINCT);
    }
}
