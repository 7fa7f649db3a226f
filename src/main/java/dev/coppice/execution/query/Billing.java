package dev.coppice.execution.query;

import dev.coppice.session.Session;
import dev.coppice.sql.plan.Rel;

/** Where a statement's query meets its job's limit on bytes billed. */
public final class Billing {
    private Billing() {}

    /** Prepares a plan, and charges its estimate before a row is read. */
    public static PreparedQuery charged(Rel plan, QueryPlanner queries, Session session) {
        PreparedQuery query = queries.prepare(plan, session);
        session.charge(query.figures());
        return query;
    }
}
