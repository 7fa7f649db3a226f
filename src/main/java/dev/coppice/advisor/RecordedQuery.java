package dev.coppice.advisor;

import dev.coppice.pruning.QueryPruning;

/** A query that reads a table, planned against its present version, and how often it was run. */
public record RecordedQuery(String sql, int runs, QueryPruning pruning) {}
