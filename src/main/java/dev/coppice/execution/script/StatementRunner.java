package dev.coppice.execution.script;

import dev.coppice.catalog.commit.CommitConflictException;
import dev.coppice.common.CoppiceException;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.SelectTask;
import dev.coppice.execution.ddl.DefinitionTask;
import dev.coppice.execution.ddl.TableDefinitionTask;
import dev.coppice.execution.dml.DmlTask;
import dev.coppice.execution.load.FileStatements;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.Results;
import dev.coppice.history.Report;
import dev.coppice.metadata.Table;
import dev.coppice.session.Session;
import dev.coppice.session.StatementEnvironment;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementContext;
import dev.coppice.sql.statement.Statement;
import dev.coppice.sql.statement.StatementAnalyzer;
import org.jspecify.annotations.Nullable;

/** Analyzes and runs one statement, in a session that is real or a dry run. */
final class StatementRunner {
    private static final int MAX_ATTEMPTS = 20;

    private final QueryPlanner queries;
    private final SelectTask selects;
    private final FileStatements files;

    private record Analyzed(Statement statement, Report report) {}

    StatementRunner(QueryPlanner queries, Results results, FileStatements files) {
        this.queries = queries;
        this.selects = new SelectTask(queries, results);
        this.files = files;
    }

    Outcome run(StatementContext node, QueryRequest request, Frame frame) {
        Session session = frame.session();
        if (node.query() != null) {
            return selects.run(node.query(), request, frame, session);
        }
        return StatementEnvironment.inLocation(() -> {
            Analyzed analyzed = analyze(node, frame);
            Table target = mutatedBy(analyzed.statement);
            if (target == null || session.isDryRun()) {
                return runUntilCommitted(analyzed, node, frame);
            }
            return session.mutating(target.id(), () -> {
                session.refresh();
                return runUntilCommitted(session.inTransaction() ? analyzed : analyze(node, frame), node, frame);
            });
        });
    }

    private static @Nullable Table mutatedBy(Statement statement) {
        if (statement instanceof Statement.Change change) {
            return change.target();
        }
        return statement instanceof Statement.Truncate truncate ? truncate.target() : null;
    }

    private Outcome runUntilCommitted(Analyzed first, StatementContext node, Frame frame) {
        Analyzed analyzed = first;
        for (int attempt = 1; ; attempt++) {
            try {
                return execute(analyzed.statement, analyzed.report, frame);
            } catch (CommitConflictException conflict) {
                if (attempt == MAX_ATTEMPTS) {
                    throw conflict;
                }
                frame.session().refresh();
                analyzed = analyze(node, frame);
            }
        }
    }

    private Analyzed analyze(StatementContext node, Frame frame) {
        StatementEnvironment environment = frame.session().environment(frame);
        Statement statement =
                new StatementAnalyzer(new SessionAnalysisContext(frame.session(), environment, queries)).analyze(node);
        return new Analyzed(
                statement,
                Report.of(statement.type())
                        .withReferencedTables(environment.dependencies().tables()));
    }

    private Outcome execute(Statement statement, Report report, Frame frame) {
        Session session = frame.session();
        if (statement instanceof Statement.Insert insert) {
            return new DmlTask(session, queries, report).insert(insert);
        } else if (statement instanceof Statement.Change change) {
            return new DmlTask(session, queries, report).change(change);
        } else if (statement instanceof Statement.Truncate truncate) {
            return new DmlTask(session, queries, report).truncate(truncate);
        } else if (statement instanceof Statement.CreateTable create) {
            return new TableDefinitionTask(session, queries, report).create(create);
        } else if (statement instanceof Statement.CreateExternalTable create) {
            return new TableDefinitionTask(session, queries, report).createExternal(create, files);
        } else if (statement instanceof Statement.AlterTable alter) {
            return new TableDefinitionTask(session, queries, report).alter(alter);
        } else if (statement instanceof Statement.Load load) {
            DefinitionTask.prepareFor(load.id(), session);
            return Outcome.of(files.load(load, report, session));
        } else if (statement instanceof Statement.Export export) {
            QueryExecution rows = queries.charged(export.rows(), session);
            return Outcome.of(files.export(export, rows, report, session), rows);
        } else if (statement instanceof Statement.Assert assertion) {
            QueryExecution condition = queries.charged(assertion.condition(), session);
            if (!session.isDryRun()
                    && !Boolean.TRUE.equals(condition.open().toList().get(0).get(0))) {
                throw CoppiceException.invalidQuery(assertion.message());
            }
            return Outcome.of(report, condition);
        }
        return Outcome.of(new DefinitionTask(session, frame.temporaryRoutines(), report).run(statement));
    }
}
