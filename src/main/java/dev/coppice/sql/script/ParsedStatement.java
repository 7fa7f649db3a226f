package dev.coppice.sql.script;

import dev.coppice.sql.grammar.GoogleSqlParser.StatementContext;
import dev.coppice.sql.statement.AnalysisContext;
import dev.coppice.sql.statement.Statement;
import dev.coppice.sql.statement.StatementAnalyzer;
import org.jspecify.annotations.Nullable;

/** Holds a statement that is not procedural, to be analyzed each time that it is reached or tried again. */
public final class ParsedStatement {
    private final StatementContext node;

    ParsedStatement(StatementContext node) {
        this.node = node;
    }

    /** Null unless it is a bare query. */
    public @Nullable ParsedQuery asQuery() {
        return node.query() == null ? null : new ParsedQuery(node.query());
    }

    /** For any statement but a bare query. */
    public Statement analyze(AnalysisContext context) {
        return new StatementAnalyzer(context).analyze(node);
    }

    public boolean createsTemporary() {
        return node.create() != null && node.create().temporary() != null;
    }

    public boolean createsTemporaryRoutine() {
        return createsTemporary() && node.create().createRoutine() != null;
    }
}
