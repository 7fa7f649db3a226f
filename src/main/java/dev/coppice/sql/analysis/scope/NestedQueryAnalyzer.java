package dev.coppice.sql.analysis.scope;

import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;

/** Analyzes a query for an expression that holds it, so that the analysis of expressions need not know that of relations. */
public interface NestedQueryAnalyzer {
    AnalyzedQuery analyze(QueryContext node, Scope outer);
}
