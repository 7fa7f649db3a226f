package dev.coppice.execution.load;

import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.history.Report;
import dev.coppice.metadata.Table;
import dev.coppice.session.Session;
import dev.coppice.sql.statement.Statement;

/** Prepares the statements that read and write users' files. Their estimates check all that they can, and move no rows. */
public interface FileStatements {
    /** The table as its statement gives it, with its options checked. No file is read. */
    Table declaredTable(Statement.CreateExternalTable statement);

    /** The external table with the columns of its files, if it has declared none. */
    Table detectSchema(Table declared, Session session);

    /** A run authorizes, loads and commits. */
    PreparedStatement load(Statement.Load statement, Report report, Session session);

    /** Writes the rows of a query that has been charged for. */
    PreparedStatement export(Statement.Export statement, QueryExecution rows, Report report, Session session);
}
