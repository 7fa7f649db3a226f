package dev.coppice.execution.ddl;

import dev.coppice.execution.load.FileStatements;
import dev.coppice.execution.query.Build;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.execution.write.TableWrites;
import dev.coppice.history.Effect.Operation;
import dev.coppice.history.Report;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.resource.TableService;
import dev.coppice.session.Session;
import dev.coppice.sql.statement.Statement;
import dev.coppice.sql.statement.Statement.IfTaken;

/** Prepares CREATE TABLE in all its forms, and CREATE VIEW. It makes the rows, and leaves the rules to {@link TableService}. */
record CreateTableTask(TableService tables, QueryPlanner queries, Session session, Report report) {
    PreparedStatement prepare(Statement.CreateTable create) {
        Table table = create.table();
        Table origin = create.origin();
        if (origin != null) {
            return PreparedStatement.of(
                    () -> done(Outcome.of(report), table, tables.copy(session, origin, table, create.ifTaken())));
        }
        if (create.rows() == null) {
            return PreparedStatement.of(() -> create(Outcome.of(report), table, create.ifTaken()));
        }
        Table checked = tables.checkCreation(session, table, create.ifTaken()).orElse(null);
        if (checked == null) {
            return PreparedStatement.of(() -> done(Outcome.of(report), table, Operation.SKIP));
        }
        QueryExecution rows = queries.charged(create.rows(), session);
        return new PreparedStatement(() -> create(Outcome.of(report, rows), table, create.ifTaken()), () -> {
            Table filled = checked.withFiles(TableFiles.of(TableWrites.write(session, checked, rows, Build.Rule.NONE)));
            return create(Outcome.of(report, rows), filled, create.ifTaken());
        });
    }

    PreparedStatement prepare(Statement.CreateExternalTable create, FileStatements files) {
        tables.authorizeCreation(session, create.id());
        Table declared = files.declaredTable(create);
        return new PreparedStatement(
                () -> create(Outcome.of(report), declared, create.ifTaken()),
                () -> create(Outcome.of(report), files.detectSchema(declared, session), create.ifTaken()));
    }

    private Outcome create(Outcome outcome, Table table, IfTaken ifTaken) {
        return done(outcome, table, tables.create(session, table, ifTaken));
    }

    private static Outcome done(Outcome outcome, Table table, Operation operation) {
        return outcome.withReport(outcome.report().withEffect(operation, table.id()))
                .withRows(table.schema(), null);
    }
}
