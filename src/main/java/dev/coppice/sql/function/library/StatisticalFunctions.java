package dev.coppice.sql.function.library;

import dev.coppice.model.ScalarType;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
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
            aggregate(
                    name, AggregateFunctions.plain(name, takes(FLOAT64, FLOAT64).returns(FLOAT64)));
        }
        aggregate(
                "CORR",
                takes(FLOAT64, FLOAT64)
                        .returns(FLOAT64)
                        .template(call -> Template.of("CASE WHEN $2 > 1 THEN $1 END")
                                .over(
                                        Fold.of("corr", ScalarType.FLOAT64, call.arguments()),
                                        Fold.of("regr_count", ScalarType.INT64, call.arguments()))));
    }

    private SqlFunction spread(String name) {
        return aggregate(name, AggregateFunctions.plain(name, takes(FLOAT64).returns(FLOAT64)))
                .with(Trait.ALLOWS_DISTINCT);
    }
}
