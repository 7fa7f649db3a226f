package dev.coppice.sql.plan;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;

/** Refuses a plan that grows too large. Inlining can multiply its parts, so the text's length is no bound. */
public final class PlanBudget {
    /** A step is an expression or a column. */
    private static final int MAX_STEPS = 1_000_000;

    private static final int STEPS_PER_TABLE = 50;

    private int steps;

    public int spent() {
        return steps;
    }

    public void spend(int more) {
        steps += more;
        if (steps > MAX_STEPS) {
            throw new CoppiceException(
                    Reason.RESOURCES_EXCEEDED,
                    "Resources exceeded during query execution: Not enough resources for query planning - too many "
                            + "subqueries or query is too complex.");
        }
    }

    public void spendOnTable(int columns) {
        spend(STEPS_PER_TABLE + columns);
    }
}
