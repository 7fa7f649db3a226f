package dev.coppice.job.statement;

import dev.coppice.job.query.PreparedQuery;
import dev.coppice.job.query.Queries;
import dev.coppice.job.record.Report;
import dev.coppice.job.result.Outcome;
import dev.coppice.job.result.Results;
import dev.coppice.job.session.Session;
import dev.coppice.job.session.StatementEnvironment;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Table;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementContext;
import dev.coppice.sql.statement.Statement;
import dev.coppice.sql.statement.StatementAnalyzer;
import org.jspecify.annotations.Nullable;

/** Analyzes and runs one statement, in a session that is real or a rehearsal. */
final class Statements {
    private static final int MAX_ATTEMPTS = 20;

    private final Queries queries;
    private final QueryStatements selects;
    private final FileStatements files;

    private record Analyzed(Statement statement, Report report) {}

    Statements(Queries queries, Results results, FileStatements files) {
        this.queries = queries;
        this.selects = new QueryStatements(queries, results);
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
            if (target == null || session.isRehearsal()) {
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
            } catch (Conflict conflict) {
                if (attempt == MAX_ATTEMPTS) {
                    throw conflict.forUser();
                }
                frame.session().refresh();
                analyzed = analyze(node, frame);
            }
        }
    }

    private Analyzed analyze(StatementContext node, Frame frame) {
        StatementEnvironment environment = frame.session().environment(frame);
        Statement statement =
                new StatementAnalyzer(new SessionSurroundings(frame.session(), environment, queries)).analyze(node);
        return new Analyzed(
                statement,
                Report.of(statement.type())
                        .withReferencedTables(environment.dependencies().tables()));
    }

    private Outcome execute(Statement statement, Report report, Frame frame) {
        Session session = frame.session();
        if (statement instanceof Statement.Insert insert) {
            return new RowChanges(session, queries, report).insert(insert);
        } else if (statement instanceof Statement.Change change) {
            return new RowChanges(session, queries, report).change(change);
        } else if (statement instanceof Statement.Truncate truncate) {
            return new RowChanges(session, queries, report).truncate(truncate);
        } else if (statement instanceof Statement.CreateTable create) {
            return new TableDefinitions(session, queries, report).create(create);
        } else if (statement instanceof Statement.CreateExternalTable create) {
            return new TableDefinitions(session, queries, report).createExternal(create, files);
        } else if (statement instanceof Statement.AlterTable alter) {
            return new TableDefinitions(session, queries, report).alter(alter);
        } else if (statement instanceof Statement.Load load) {
            Definitions.prepareFor(load.id(), session);
            return Outcome.of(files.load(load, report, session));
        } else if (statement instanceof Statement.Export export) {
            PreparedQuery rows = Billing.charged(export.rows(), queries, session);
            return Outcome.of(files.export(export, rows, report, session), rows);
        } else if (statement instanceof Statement.Assert assertion) {
            PreparedQuery condition = Billing.charged(assertion.condition(), queries, session);
            if (!session.isRehearsal()
                    && !Boolean.TRUE.equals(condition.open().toList().get(0).get(0))) {
                throw CoppiceException.invalidQuery(assertion.message());
            }
            return Outcome.of(report, condition);
        }
        return Outcome.of(new Definitions(session, frame.temporaryRoutines(), report).run(statement));
    }
}
