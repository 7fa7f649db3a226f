package dev.coppice.execution.query;

import dev.coppice.history.Figures;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.sql.plan.PlanColumn;
import java.util.List;

/** A prepared query is an optimized and pruned plan, with what it would cost. No row has been read for it. */
public record PreparedQuery(QueryPruning pruning, Figures estimate) {
    public List<PlanColumn> columns() {
        return pruning.plan().columns();
    }

    List<Table> tables() {
        return pruning.scans().stream().map(scan -> scan.scan().table()).toList();
    }
}
