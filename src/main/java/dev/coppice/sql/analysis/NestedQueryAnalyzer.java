package dev.coppice.sql.analysis;

import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;

/** Analyzes a query for an expression that holds it, so that the analysis of expressions need not know that of relations. */
interface NestedQueryAnalyzer {
    QueryResult analyze(QueryContext node, Scope outer);
}
