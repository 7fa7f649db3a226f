package dev.coppice.sql.script;

import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.parse.Span;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.Type;
import java.util.List;

/** Holds a script's query, to be analyzed each time that it is reached. */
public final class ParsedQuery {
    private final QueryContext node;

    ParsedQuery(QueryContext node) {
        this.node = node;
    }

    public Span span() {
        return new Span(node);
    }

    public Rel analyze(QueryAnalyzer analyzer) {
        return analyzer.query(node);
    }

    /** Its columns take these types, each where it coerces. The caller compares what it gets. */
    public Rel analyze(QueryAnalyzer analyzer, List<Type> targets) {
        return analyzer.query(node, targets);
    }
}
