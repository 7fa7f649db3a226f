package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.load.FileStatements;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.ChildJobs;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.Results;
import dev.coppice.session.Session;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StepContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.statement.ScriptChecker;
import java.util.List;

/** Runs SQL text: one statement as the job itself, or a script whose statements are its child jobs. */
public final class ScriptRunner {
    private final QueryPlanner queries;
    private final StatementRunner statements;

    public ScriptRunner(QueryPlanner queries, Results results, FileStatements files) {
        this.queries = queries;
        this.statements = new StatementRunner(queries, results, files);
    }

    /** Goes the way of a run, but reads no rows and changes nothing. */
    public Outcome estimate(QueryRequest request, Session session) {
        return run(request, new ScriptState(session, null, request.scriptOptions()));
    }

    public Outcome run(QueryRequest request, Session session, ChildJobs children) {
        session.askFor(request.engine());
        return run(request, new ScriptState(session, children, request.scriptOptions()));
    }

    private Outcome run(QueryRequest request, ScriptState script) {
        List<StepContext> steps = ScriptChecker.parse(request.sql());
        Frame frame = new Frame(script, request.parameters());
        List<StatementContext> parts = asOneStatement(steps);
        StatementContext main = parts.isEmpty() ? null : parts.get(parts.size() - 1);
        if (request.destination() != null && (main == null || main.query() == null)) {
            throw CoppiceException.invalid("Cannot set destination table in jobs with "
                    + (main == null ? "scripts" : "DDL or DML statements"));
        }
        if (main == null) {
            return runScript(steps, frame);
        }
        if (main.create() != null && main.create().temporary() != null) {
            throw Syntax.error(
                    main,
                    "What CREATE TEMPORARY makes lasts only until its script ends, so the statements that use it must follow it");
        }
        parts.subList(0, parts.size() - 1).forEach(function -> statements.run(function, request, frame));
        return statements.run(main, request, frame);
    }

    private Outcome runScript(List<StepContext> steps, Frame frame) {
        Session session = frame.session();
        try {
            new Interpreter(frame, statements, queries).runScript(steps);
            if (session.inTransaction()) {
                session.notes().add("The script ended inside a transaction, which is therefore rolled back.");
            }
        } catch (ScriptFailure failure) {
            throw failure.forUser();
        } catch (DryRunStop stop) {
            session.notes().add(stop.note());
        }
        return frame.script().outcome();
    }

    /** A lone statement, or a query after its temporary functions, which BigQuery counts as one. Empty for a script. */
    private static List<StatementContext> asOneStatement(List<StepContext> steps) {
        if (!steps.stream().allMatch(StatementStepContext.class::isInstance)) {
            return List.of();
        }
        List<StatementContext> parts = steps.stream()
                .map(step -> ((StatementStepContext) step).statement())
                .toList();
        int last = parts.size() - 1;
        boolean isQueryWithFunctions = parts.get(last).query() != null
                && parts.subList(0, last).stream()
                        .map(StatementContext::create)
                        .allMatch(create ->
                                create != null && create.temporary() != null && create.createRoutine() != null);
        return last == 0 || isQueryWithFunctions ? parts : List.of();
    }
}
