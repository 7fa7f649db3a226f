package dev.coppice.job.statement;

import dev.coppice.job.query.PreparedQuery;
import dev.coppice.job.query.Queries;
import dev.coppice.job.session.Session;
import dev.coppice.sql.plan.Rel;

/** Where a statement's query meets its job's limit on bytes billed. */
final class Billing {
    private Billing() {}

    /** Prepares a plan, and charges its estimate before a row is read. */
    static PreparedQuery charged(Rel plan, Queries queries, Session session) {
        PreparedQuery query = queries.prepare(plan, session);
        session.charge(query.figures());
        return query;
    }
}
