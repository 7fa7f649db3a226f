package dev.coppice.pruning;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.filter.Obstacle;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.pruning.filter.Wrapping;

/** This rule picks the parts of a filter by which BigQuery prunes, and so bills. Footers let us skip more than that. */
public final class BigQueryRule {

    private BigQueryRule() {}

    /** It drops partitions by the partitioning column, bare or inside some calendar functions. */
    public static RowTest forPartitions(RowTest test, Layout layout) {
        Partitioning partitioning = layout.partitioning();
        return test.mapColumns(leaf -> keepIf(
                leaf,
                partitioning != null && partitioning.columnId() == leaf.column().id(),
                leaf.wrapping() != Wrapping.OTHER));
    }

    /** It drops blocks by bare clustering columns. */
    public static RowTest forBlocks(RowTest test, Layout layout) {
        return test.mapColumns(leaf ->
                keepIf(leaf, layout.clustering().contains(leaf.column().id()), leaf.wrapping() == Wrapping.BARE));
    }

    private static RowTest keepIf(RowTest.OnColumn leaf, boolean inLayout, boolean seenThrough) {
        if (!inLayout) {
            return new RowTest.Unknown(Obstacle.OUTSIDE_LAYOUT);
        }
        return seenThrough ? leaf : new RowTest.Unknown(Obstacle.WRAPPED_COLUMN);
    }

    static void checkPartitionFilter(Table table, RowTest forPartitions) {
        Partitioning partitioning = table.layout().partitioning();
        if (partitioning == null || !table.options().requirePartitionFilter() || forPartitions.canSkip()) {
            return;
        }
        String columns = table.layout().isByIngestionTime()
                ? "_PARTITION_LOAD_TIME', '_PARTITIONDATE', '_PARTITIONTIME"
                : table.schema().column(partitioning.columnId()).name();
        throw CoppiceException.invalidQuery("Cannot query over table '" + table.id()
                + "' without a filter over column(s) '" + columns + "' that can be used for partition elimination");
    }
}
