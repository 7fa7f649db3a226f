package dev.coppice.execution.result;

import dev.coppice.common.id.TableId;
import dev.coppice.engine.Execution.Profile;
import dev.coppice.execution.query.PreparedQuery;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.history.Report;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.QueryPruning;
import org.jspecify.annotations.Nullable;

/**
 * Gathers all that a statement gave, or in a dry run would give.
 *
 * @param schema of its rows; empty for a statement that has none
 * @param rows the table that has them, which is an anonymous one unless the job had a destination; in a dry run,
 *     the cached result that a run would give
 * @param written that destination, with only the files that the job wrote
 */
public record Outcome(
        Report report,
        Schema schema,
        @Nullable TableId rows,
        @Nullable Table written,
        @Nullable QueryPruning pruning,
        Profile profile) {

    public static Outcome of(Report report) {
        return new Outcome(report, Schema.EMPTY, null, null, null, Profile.NONE);
    }

    /** With the estimate and the pruning of a query that has not run. */
    public static Outcome of(Report report, PreparedQuery query) {
        return new Outcome(
                report.withFigures(query.estimate()), Schema.EMPTY, null, null, query.pruning(), Profile.NONE);
    }

    /** With the figures, the pruning and the profile of the statement's main query. */
    public static Outcome of(Report report, QueryExecution query) {
        return new Outcome(
                report.withFigures(query.figures()).withPlacement(query.placement()),
                Schema.EMPTY,
                null,
                null,
                query.pruning(),
                query.profile());
    }

    public Outcome withReport(Report changed) {
        return new Outcome(changed, schema, rows, written, pruning, profile);
    }

    public Outcome withRows(Schema columns, @Nullable TableId table) {
        return new Outcome(report, columns, table, null, pruning, profile);
    }

    public Outcome withDestination(Table table) {
        return new Outcome(report, table.schema(), table.id(), table, pruning, profile);
    }
}
