package dev.coppice.job.statement;

import dev.coppice.job.query.Queries;
import dev.coppice.job.result.ChildJobs;
import dev.coppice.job.result.Outcome;
import dev.coppice.job.result.Results;
import dev.coppice.job.session.Session;
import dev.coppice.sql.parse.SqlParser;

/** Runs SQL text. */
public final class Scripts {
    private final QueryStatements selects;

    public Scripts(Queries queries, Results results) {
        this.selects = new QueryStatements(queries, results);
    }

    public Outcome estimate(QueryRequest request, Session session) {
        return selects.estimate(SqlParser.query(request.sql()), request, request.parameters(), session);
    }

    public Outcome run(QueryRequest request, Session session, ChildJobs children) {
        return selects.run(SqlParser.query(request.sql()), request, request.parameters(), session);
    }
}
