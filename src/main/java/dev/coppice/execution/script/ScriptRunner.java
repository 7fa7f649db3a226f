package dev.coppice.execution.script;

import com.google.common.base.Suppliers;
import dev.coppice.common.CoppiceException;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.ddl.DataDefinition;
import dev.coppice.execution.load.FileStatements;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.ChildJobs;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.Results;
import dev.coppice.execution.write.Destination;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Table;
import dev.coppice.session.ConnectionProperties;
import dev.coppice.session.DryRunSession;
import dev.coppice.session.Session;
import dev.coppice.sql.script.ParsedStatement;
import dev.coppice.sql.script.ScriptParser;
import dev.coppice.sql.script.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Runs SQL text: one statement as the job itself, or a script whose statements are its child jobs. */
public final class ScriptRunner {
    private final QueryPlanner queries;
    private final FileStatements files;
    private final StatementRunner statements;

    public ScriptRunner(QueryPlanner queries, Results results, FileStatements files, DataDefinition definitions) {
        this.queries = queries;
        this.files = files;
        this.statements = new StatementRunner(queries, results, files, definitions);
    }

    /** Sets the system variables that a job's connection properties name. */
    public static void connect(Session session, ConnectionProperties connection) {
        connection.variables().forEach(new SystemVariables(session, null)::set);
    }

    /** Goes the way of a run, but reads no rows and changes nothing. */
    public Outcome estimate(QueryRequest request, DryRunSession session) {
        return run(request, session, new DryRun(session.notes()), new SystemVariables(session, null));
    }

    public Outcome run(QueryRequest request, Session session, ChildJobs children) {
        session.askFor(request.engine());
        return run(
                request,
                session,
                new Run(session, children, request.scriptOptions()),
                new SystemVariables(session, children));
    }

    private Outcome run(QueryRequest request, Session session, ExecutionMode mode, SystemVariables variables) {
        List<Step> steps =
                ScriptParser.parse(request.placedSql(), session.locals().variableNames());
        Frame frame = new Frame(
                new ScriptState(session, mode, variables, request.scriptOptions()),
                request.parameters(),
                session.locals());
        defineTables(request, session);
        List<ParsedStatement> parts = asOneStatement(steps);
        ParsedStatement main = parts.isEmpty() ? null : parts.get(parts.size() - 1);
        if (request.destination() != null && (main == null || main.asQuery() == null)) {
            throw CoppiceException.invalid("Cannot set destination table in jobs with "
                    + (main == null ? "scripts" : "DDL or DML statements"));
        }
        if (request.destination() != null && session.inTransaction()) {
            // The job's rows are read from that table, by requests that are outside the transaction.
            throw CoppiceException.invalid(
                    "Cannot set destination table in a transaction. Use INSERT or CREATE TEMP TABLE.");
        }
        if (session.inClientSession() && steps.size() == 1 && steps.get(0) instanceof Step.Transaction only) {
            mode.announce(TransactionControl.statementType(only.action()));
            return frame.script().transactions().run(only.action());
        }
        if (main == null) {
            mode.announce(ScriptState.SCRIPT);
            return runScript(steps, frame);
        }
        if (main.createsTemporary() && !session.inClientSession()) {
            throw steps.get(0)
                    .span()
                    .error(
                            "What CREATE TEMPORARY makes lasts only until its script ends, so the statements that use it must follow it, or run in the same session");
        }
        parts.subList(0, parts.size() - 1)
                .forEach(function -> mode.execute(statements.prepare(function, request, frame)));
        Destination destination = request.destination();
        Outcome outcome = mode.execute(statements.prepare(
                main,
                destination == null ? request : request.withDestination(destination.in(session)),
                frame,
                mode::announce));
        session.locals().setRowCount(outcome.report().rowCounts());
        return outcome;
    }

    private void defineTables(QueryRequest request, Session session) {
        Map<String, Supplier<Table>> tables = new HashMap<>();
        request.tableDefinitions().forEach((name, input) -> {
            input.schema().checkStorable();
            Table declared = Table.of(
                    session.temporaryDataset().table(name), new Definition.External(input.source()), input.schema());
            tables.put(name, Suppliers.memoize(() -> files.detectSchema(declared, session)));
        });
        session.defineTables(tables);
    }

    private Outcome runScript(List<Step> steps, Frame frame) {
        Session session = frame.session();
        try {
            new Interpreter(frame, statements, queries).runScript(steps);
            if (session.inTransaction() && !session.inClientSession()) {
                session.notes().add("The script ended inside a transaction, which is therefore rolled back.");
            }
        } catch (ScriptFailure failure) {
            throw failure.forUser();
        } catch (DryRun.Stop stop) {
            return frame.script().outcome();
        }
        return frame.script().outcome();
    }

    /** A lone statement, or a query after its temporary functions, which BigQuery counts as one. Empty for a script. */
    private static List<ParsedStatement> asOneStatement(List<Step> steps) {
        if (!steps.stream().allMatch(Step.Sql.class::isInstance)) {
            return List.of();
        }
        List<ParsedStatement> parts =
                steps.stream().map(step -> ((Step.Sql) step).statement()).toList();
        int last = parts.size() - 1;
        boolean isQueryWithFunctions = parts.get(last).asQuery() != null
                && parts.subList(0, last).stream().allMatch(ParsedStatement::createsTemporaryRoutine);
        return last == 0 || isQueryWithFunctions ? parts : List.of();
    }
}
