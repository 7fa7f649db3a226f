package dev.coppice.pruning;

import dev.coppice.model.DataFile;
import dev.coppice.model.FileStatistics;
import dev.coppice.sql.plan.Rel;
import java.util.function.Function;

/** Decides which blocks a plan must read, and what BigQuery would bill for it. */
public final class Pruner {

    private Pruner() {}

    /** Prunes each scan of an optimized plan whose table has files. */
    public static QueryPruning prune(Rel plan, Function<DataFile, FileStatistics> footers) {
        return new QueryPruning(plan, footers);
    }
}
