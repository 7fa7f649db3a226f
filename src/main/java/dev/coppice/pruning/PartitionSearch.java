package dev.coppice.pruning;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.filter.CivilTime;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.pruning.filter.Verdict;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A partition search judges partitions by their ids alone. It halves the list, so a long run of skipped ones costs one
 * verdict.
 */
public final class PartitionSearch {
    private final Partitioning partitioning;
    private final Column column;

    public PartitionSearch(Partitioning partitioning, Schema schema) {
        this.partitioning = partitioning;
        this.column = schema.column(partitioning.columnId());
    }

    /** The table's partitions in which some row may pass, in order. */
    public static List<Partition> kept(Table table, RowTest test) {
        List<Partition> partitions = table.files().partitions();
        Partitioning partitioning = table.layout().partitioning();
        if (partitioning == null || !test.canSkip()) {
            return test.equals(RowTest.FALSE) ? List.of() : partitions;
        }
        List<Partition> kept = new ArrayList<>();
        if (!partitions.isEmpty()) {
            new PartitionSearch(partitioning, table.schema()).search(partitions, test, kept);
        }
        return kept;
    }

    private void search(List<Partition> run, RowTest test, List<Partition> kept) {
        PartitionId first = run.get(0).id();
        Verdict verdict;
        if (run.size() == 1) {
            verdict = verdict(test, first);
        } else {
            verdict = first.isSpecial()
                    ? Verdict.SOME
                    : verdict(test, bounds(first, run.get(run.size() - 1).id()));
        }
        if (verdict == Verdict.SOME && run.size() > 1) {
            int split = first.isSpecial() ? 1 : run.size() / 2;
            search(run.subList(0, split), test, kept);
            search(run.subList(split, run.size()), test, kept);
        } else if (verdict != Verdict.NONE) {
            kept.addAll(run);
        }
    }

    public Verdict verdict(RowTest test, PartitionId partition) {
        if (partition.equals(PartitionId.NULL)) {
            return verdict(test, ColumnBounds.ALL_NULL);
        }
        if (!partition.isSpecial()) {
            return verdict(test, bounds(partition, partition));
        }
        long first = partitioning instanceof Partitioning.ByRange range ? range.start() : Partitioning.ByTime.FIRST;
        long end = partitioning instanceof Partitioning.ByRange range ? range.end() : Partitioning.ByTime.END;
        Verdict above = verdict(test, between(value(end), null));
        return first == Long.MIN_VALUE ? above : above.with(verdict(test, between(null, value(first - 1))));
    }

    /** What the ids of some ordinary partitions say of the partitioning column. */
    public ColumnBounds bounds(PartitionId first, PartitionId last) {
        return between(value(partitioning.firstKey(first)), value(partitioning.lastKey(last)));
    }

    private Verdict verdict(RowTest test, ColumnBounds bounds) {
        return test.verdict(asked -> asked.id() == column.id() ? bounds : ColumnBounds.UNKNOWN);
    }

    private static ColumnBounds between(@Nullable Object min, @Nullable Object max) {
        return new ColumnBounds(min, max, false, true, false, false);
    }

    private Object value(long key) {
        return column.type() == ScalarType.INT64 ? key : CivilTime.as(column.type(), Micros.toDateTime(key));
    }
}
