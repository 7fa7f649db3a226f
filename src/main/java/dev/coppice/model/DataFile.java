package dev.coppice.model;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;

/**
 * An immutable Parquet file inside one partition. Copies of a table share their files.
 *
 * @param path made of generated ids, and relative to the tables' folder
 * @param written when a user last wrote its rows; re-clustering keeps it
 * @param sortedBy the ids of the columns that its rows are sorted by
 */
public record DataFile(
        String path,
        PartitionId partition,
        long rows,
        long physicalBytes,
        long logicalBytes,
        Instant written,
        List<Integer> sortedBy)
        implements Serializable {

    public DataFile {
        sortedBy = List.copyOf(sortedBy);
    }

    public DataFile movedTo(String newPath) {
        return new DataFile(newPath, partition, rows, physicalBytes, logicalBytes, written, sortedBy);
    }
}
