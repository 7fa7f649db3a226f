package dev.coppice.sql.analysis.scope;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.plan.AggregateCall;
import org.jspecify.annotations.Nullable;

/**
 * A clause is the place of an expression, which decides whether it may hold aggregate and analytic calls.
 *
 * @param name as errors say it, such as "WHERE clause"
 * @param aggregates where aggregate calls go; null if there may be none
 * @param windows where analytic calls go; null if there may be none
 */
public record Clause(
        String name,
        @Nullable CallList<AggregateCall> aggregates,
        @Nullable SelectWindows windows) {

    public static final Clause AGGREGATE_ARGUMENT = plain("aggregate function arguments");

    private static final String WINDOW_ARGUMENT = "analytic function arguments";

    public static Clause plain(String name) {
        return new Clause(name, null, null);
    }

    public Clause insideWindow() {
        return new Clause(WINDOW_ARGUMENT, aggregates, null);
    }

    public CallList<AggregateCall> aggregatesFor(String function) {
        if (aggregates == null) {
            throw refuseAggregate("Aggregate function " + function);
        }
        return aggregates;
    }

    public SelectWindows windowsForCall() {
        if (windows == null) {
            throw refuseWindow();
        }
        return windows;
    }

    public CoppiceException refuseAggregate(String what) {
        return CoppiceException.invalidQuery(
                equals(AGGREGATE_ARGUMENT)
                        ? "Aggregations of aggregations are not allowed"
                        : what + " not allowed in " + name);
    }

    public CoppiceException refuseWindow() {
        if (equals(AGGREGATE_ARGUMENT)) {
            return CoppiceException.invalidQuery("Analytic functions cannot be arguments to aggregate functions");
        }
        return CoppiceException.invalidQuery(
                name.equals(WINDOW_ARGUMENT)
                        ? "Analytic function cannot be an argument of another analytic function"
                        : "Analytic function not allowed in " + name);
    }
}
