package dev.coppice.execution.load;

import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.history.Report;
import dev.coppice.metadata.Table;
import dev.coppice.session.Session;
import dev.coppice.sql.statement.Statement;

/** The work of the statements that read and write users' files. In a dry run they check all that they can, and move no rows. */
public interface FileStatements {
    /** The table to create, with its options checked and, unless this is a dry run, its schema detected if need be. */
    Table externalTable(Statement.CreateExternalTable statement, Session session);

    /** A run authorizes, loads and commits. */
    PreparedStatement load(Statement.Load statement, Report report, Session session);

    /** Writes the rows of a query that has been charged for. */
    PreparedStatement export(Statement.Export statement, QueryExecution rows, Report report, Session session);
}
