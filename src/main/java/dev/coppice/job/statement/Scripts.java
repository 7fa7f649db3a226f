package dev.coppice.job.statement;

import dev.coppice.job.query.Queries;
import dev.coppice.job.result.ChildJobs;
import dev.coppice.job.result.Outcome;
import dev.coppice.job.result.Results;
import dev.coppice.job.session.Session;
import dev.coppice.model.CoppiceException;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StepContext;
import dev.coppice.sql.statement.ScriptChecker;
import java.util.List;

/** Runs SQL text: one statement as the job itself, or a script whose statements are its child jobs. */
public final class Scripts {
    private final Queries queries;
    private final Statements statements;

    public Scripts(Queries queries, Results results, FileStatements files) {
        this.queries = queries;
        this.statements = new Statements(queries, results, files);
    }

    /** Goes the way of a run, but reads no rows and changes nothing. */
    public Outcome estimate(QueryRequest request, Session session) {
        session.rehearse();
        return run(request, new ScriptState(session, null));
    }

    public Outcome run(QueryRequest request, Session session, ChildJobs children) {
        return run(request, new ScriptState(session, children));
    }

    private Outcome run(QueryRequest request, ScriptState script) {
        List<StepContext> steps = ScriptChecker.parse(request.sql());
        Frame frame = new Frame(script, request.parameters());
        boolean isOneStatement = steps.get(steps.size() - 1) instanceof StatementStepContext last
                && (steps.size() == 1
                        || (last.statement().query() != null
                                && steps.subList(0, steps.size() - 1).stream()
                                        .allMatch(Scripts::createsTemporaryFunction)));
        boolean isQuery =
                isOneStatement && statementOf(steps.get(steps.size() - 1)).query() != null;
        if (request.destination() != null && !isQuery) {
            throw CoppiceException.invalid("Cannot set destination table in jobs with "
                    + (isOneStatement ? "DDL or DML statements" : "scripts"));
        }
        if (!isOneStatement) {
            return runScript(steps, frame);
        }
        steps.subList(0, steps.size() - 1).forEach(step -> statements.run(statementOf(step), request, frame));
        return statements.run(statementOf(steps.get(steps.size() - 1)), request, frame);
    }

    private Outcome runScript(List<StepContext> steps, Frame frame) {
        Session session = frame.session();
        try {
            new Interpreter(frame, statements, queries).runScript(steps);
            if (session.inTransaction()) {
                session.note("The script ended inside a transaction, which is therefore rolled back.");
            }
        } catch (ScriptFailure failure) {
            throw failure.forUser();
        } catch (Unforeseeable stop) {
            session.note(stop.note());
        }
        return frame.script().outcome();
    }

    /** BigQuery counts these as part of the query that follows them. */
    private static boolean createsTemporaryFunction(StepContext step) {
        CreateContext create =
                step instanceof StatementStepContext ? statementOf(step).create() : null;
        return create != null && create.temporary() != null && create.createRoutine() != null;
    }

    private static StatementContext statementOf(StepContext step) {
        return ((StatementStepContext) step).statement();
    }
}
