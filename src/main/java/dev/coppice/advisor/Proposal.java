package dev.coppice.advisor;

import dev.coppice.metadata.Layout;
import dev.coppice.pruning.QueryPruning;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Estimates the bytes that the queries would process if the table had one layout. Only the advised table's bytes count.
 *
 * @param bytes for one run of each query, in their order
 * @param totalBytes for all runs of all queries
 * @param totalAtMost the same after partition pruning alone
 */
public record Proposal(Layout layout, int partitions, List<Long> bytes, long totalBytes, long totalAtMost) {

    static Proposal of(Layout layout, int partitions, List<RecordedQuery> queries, UnaryOperator<QueryPruning> prune) {
        List<Long> bytes = new ArrayList<>();
        long total = 0;
        long atMost = 0;
        for (RecordedQuery query : queries) {
            QueryPruning pruning = prune.apply(query.pruning());
            long processed = pruning.bytesProcessed();
            bytes.add(processed);
            total += query.runs() * processed;
            atMost += query.runs() * pruning.bytesAtMost();
        }
        return new Proposal(layout, partitions, bytes, total, atMost);
    }
}
