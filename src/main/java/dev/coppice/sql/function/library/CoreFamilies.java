package dev.coppice.sql.function.library;

import dev.coppice.sql.function.Family;
import java.util.List;

/** The operators, and the functions of numbers and of groups of rows. */
final class CoreFamilies {

    private CoreFamilies() {}

    static List<Family> all() {
        return List.of(
                new Operators(),
                new Comparisons(),
                new Arithmetic(),
                new FloatFormulas(),
                new UnitFunctions(),
                new Casts(),
                new ConditionalFunctions(),
                new AggregateFunctions(),
                new CollectingFunctions(),
                new StatisticalFunctions(),
                new ApproximateFunctions(),
                new AnalyticFunctions(),
                new MathFunctions(),
                new RoundingFunctions(),
                new DistanceFunctions(),
                new BitFunctions());
    }
}
