package dev.coppice.execution.script;

import static dev.coppice.session.StatementEnvironment.inLocation;

import dev.coppice.catalog.commit.CommitConflictException;
import dev.coppice.catalog.commit.UpdateMetadata;
import dev.coppice.common.CoppiceException;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.SelectTask;
import dev.coppice.execution.ddl.DataDefinition;
import dev.coppice.execution.dml.DmlTask;
import dev.coppice.execution.load.FileStatements;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.execution.result.Results;
import dev.coppice.history.Report;
import dev.coppice.metadata.Table;
import dev.coppice.resource.Definitions;
import dev.coppice.session.Session;
import dev.coppice.session.StatementEnvironment;
import dev.coppice.sql.script.ParsedQuery;
import dev.coppice.sql.script.ParsedStatement;
import dev.coppice.sql.statement.Statement;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Analyzes one statement and hands it to its task. A run also locks the table that it changes, and tries again after a conflict. */
final class StatementRunner {
    private static final int MAX_ATTEMPTS = 20;

    private final QueryPlanner queries;
    private final SelectTask selects;
    private final FileStatements files;
    private final DataDefinition definitions;

    private record Analyzed(Statement statement, Report report) {}

    StatementRunner(QueryPlanner queries, Results results, FileStatements files, DataDefinition definitions) {
        this.queries = queries;
        this.selects = new SelectTask(queries, results);
        this.files = files;
        this.definitions = definitions;
    }

    PreparedStatement prepare(ParsedStatement node, QueryRequest request, Frame frame) {
        return prepare(node, request, frame, type -> {});
    }

    PreparedStatement prepare(ParsedStatement node, QueryRequest request, Frame frame, Consumer<String> onType) {
        ParsedQuery query = node.asQuery();
        if (query != null) {
            onType.accept(SelectTask.SELECT);
            return selects.prepare(query, request, frame, frame.session());
        }
        Analyzed analyzed = inLocation(() -> analyze(node, frame));
        onType.accept(analyzed.statement.type());
        return new PreparedStatement(
                () -> inLocation(() -> task(analyzed, frame).estimate()),
                () -> inLocation(() -> runLocked(analyzed, node, frame)));
    }

    private Outcome runLocked(Analyzed analyzed, ParsedStatement node, Frame frame) {
        Session session = frame.session();
        Table target = mutatedBy(analyzed.statement);
        if (target == null) {
            return runUntilCommitted(analyzed, node, frame);
        }
        return session.mutating(target.id(), () -> {
            session.refresh();
            return runUntilCommitted(session.inTransaction() ? analyzed : analyze(node, frame), node, frame);
        });
    }

    private static @Nullable Table mutatedBy(Statement statement) {
        if (statement instanceof Statement.Change change) {
            return change.target();
        }
        return statement instanceof Statement.Truncate truncate ? truncate.target() : null;
    }

    private Outcome runUntilCommitted(Analyzed first, ParsedStatement node, Frame frame) {
        Analyzed analyzed = first;
        for (int attempt = 1; ; attempt++) {
            try {
                return task(analyzed, frame).run();
            } catch (CommitConflictException conflict) {
                // A change of metadata costs nothing to repeat, so it outlasts any number of others.
                if (attempt >= MAX_ATTEMPTS && !(conflict.operation() instanceof UpdateMetadata)) {
                    throw conflict;
                }
                frame.session().refresh();
                analyzed = analyze(node, frame);
            }
        }
    }

    private Analyzed analyze(ParsedStatement node, Frame frame) {
        StatementEnvironment environment = frame.session().environment(frame);
        Statement statement = node.analyze(new SessionAnalysisContext(frame.session(), environment));
        return new Analyzed(
                statement,
                Report.of(statement.type())
                        .withReferencedTables(environment.dependencies().tables()));
    }

    private PreparedStatement task(Analyzed analyzed, Frame frame) {
        Statement statement = analyzed.statement;
        Report report = analyzed.report;
        Session session = frame.session();
        if (statement instanceof Statement.Insert insert) {
            return new DmlTask(session, queries, report).insert(insert);
        } else if (statement instanceof Statement.Change change) {
            return new DmlTask(session, queries, report).change(change);
        } else if (statement instanceof Statement.Truncate truncate) {
            return new DmlTask(session, queries, report).truncate(truncate);
        } else if (statement instanceof Statement.Load load) {
            Definitions.prepare(session, load.id());
            return files.load(load, report, session);
        } else if (statement instanceof Statement.Export export) {
            return files.export(export, queries.charged(export.rows(), session), report, session);
        } else if (statement instanceof Statement.Assert assertion) {
            QueryExecution condition = queries.charged(assertion.condition(), session);
            return new PreparedStatement(() -> Outcome.of(report, condition), () -> {
                if (!Boolean.TRUE.equals(condition.open().toList().get(0).get(0))) {
                    throw CoppiceException.invalidQuery(assertion.message());
                }
                return Outcome.of(report, condition);
            });
        }
        return definitions.prepare(statement, report, session);
    }
}
