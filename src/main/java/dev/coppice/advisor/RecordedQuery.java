package dev.coppice.advisor;

import dev.coppice.pruning.QueryPruning;

/** Pairs a query that reads a table, planned against the table's present version, with how often it was run. */
public record RecordedQuery(String sql, int runs, QueryPruning pruning) {}
