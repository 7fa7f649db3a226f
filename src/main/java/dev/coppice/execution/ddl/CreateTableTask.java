package dev.coppice.execution.ddl;

import dev.coppice.execution.load.FileStatements;
import dev.coppice.execution.query.Build;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.write.TableWrites;
import dev.coppice.history.Effect.Operation;
import dev.coppice.history.Report;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.resource.TableService;
import dev.coppice.session.Session;
import dev.coppice.sql.statement.Statement;
import java.util.List;

/** Runs CREATE TABLE in all its forms, and CREATE VIEW. It makes the rows, and leaves the rules to {@link TableService}. */
record CreateTableTask(TableService tables, QueryPlanner queries, Session session, Report report) {
    Outcome run(Statement.CreateTable create) {
        Table table = create.table();
        if (create.origin() != null) {
            return done(Outcome.of(report), table, tables.copy(session, create.origin(), table, create.ifTaken()));
        }
        if (create.rows() == null) {
            return done(Outcome.of(report), table, tables.create(session, table, create.ifTaken()));
        }
        if (tables.checkCreation(session, table, create.ifTaken()) == Operation.SKIP) {
            return done(Outcome.of(report), table, Operation.SKIP);
        }
        QueryExecution rows = queries.charged(create.rows(), session);
        Table filled = table.withFiles(TableFiles.of(write(session, table, rows)));
        return done(Outcome.of(report, rows), table, tables.create(session, filled, create.ifTaken()));
    }

    Outcome run(Statement.CreateExternalTable create, FileStatements files) {
        tables.authorizeCreation(session, create.id());
        Table table = files.externalTable(create, session);
        return done(Outcome.of(report), table, tables.create(session, table, create.ifTaken()));
    }

    static List<DataFile> write(Session session, Table table, QueryExecution rows) {
        return session.isDryRun() ? List.of() : TableWrites.write(session, table, rows, Build.Rule.NONE);
    }

    private static Outcome done(Outcome outcome, Table table, Operation operation) {
        return outcome.withReport(outcome.report().withEffect(operation, table.id()))
                .withRows(table.schema(), null);
    }
}
