package dev.coppice.metadata;

import java.io.Serializable;

/** Identifies a partition within its table. Ordinary ones sort by their values, after the two special ones. */
public record PartitionId(long number) implements Comparable<PartitionId>, Serializable {

    /** Rows whose partitioning column is NULL, and every row of a table that is not partitioned. */
    public static final PartitionId NULL = new PartitionId(Long.MIN_VALUE);

    /** Rows whose value is outside the partitioned range. */
    public static final PartitionId UNPARTITIONED = new PartitionId(Long.MIN_VALUE + 1);

    public boolean isSpecial() {
        return number <= UNPARTITIONED.number;
    }

    @Override
    public int compareTo(PartitionId other) {
        return Long.compare(number, other.number);
    }
}
