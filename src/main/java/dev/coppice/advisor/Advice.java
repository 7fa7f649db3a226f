package dev.coppice.advisor;

import dev.coppice.access.Access;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import java.util.List;
import java.util.UUID;

/**
 * Ranks layouts for a table by what some queries would process in each.
 *
 * @param current the table as it is, with exact bytes
 * @param ranked best first. The current layout is the first where no other is clearly better, and otherwise the last.
 * @param keepsPartitioning whether only the clustering was open to change
 */
public record Advice(
        UUID id,
        User user,
        Table table,
        List<RecordedQuery> queries,
        Proposal current,
        List<Proposal> ranked,
        int sampledRows,
        boolean keepsPartitioning) {

    public boolean isToKeep() {
        return ranked.get(0).equals(current);
    }

    /** Ranks count from 1. */
    public Proposal proposal(int rank) {
        if (rank < 1 || rank > ranked.size()) {
            throw CoppiceException.invalid("The advice has no layout of rank " + rank + ".");
        }
        return ranked.get(rank - 1);
    }

    /** The PARTITION BY and CLUSTER BY clauses. */
    public String clauses(Proposal proposal) {
        return proposal.layout().sql(table.schema());
    }

    /** BigQuery cannot change a table's partitioning in place, so this makes a new table beside it. */
    public String ddl(Proposal proposal, Access access) {
        return new AdvisedTable(table, proposal.layout(), access).sql();
    }
}
