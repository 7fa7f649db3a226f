package dev.coppice.metadata;

import com.google.common.base.CharMatcher;
import java.io.Serializable;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes an immutable Parquet file inside one partition. Copies of a table share their files.
 *
 * @param path made of generated ids, and relative to the tables' folder
 * @param written when a user last wrote its rows; re-clustering keeps it
 * @param sortedBy the ids of the columns that its rows are sorted by
 * @param largeValues by column id, the bytes of its largest value if that is not small; null where they were not measured
 */
public record DataFile(
        String path,
        PartitionId partition,
        long rows,
        long physicalBytes,
        long logicalBytes,
        Instant written,
        List<Integer> sortedBy,
        @Nullable Map<Integer, Integer> largeValues)
        implements Serializable {
    public static final int SMALL_VALUE_BYTES = 512;

    /** The files of one write share a folder, and their names begin with their numbers. */
    public static final Comparator<DataFile> AS_WRITTEN = Comparator.comparing(DataFile::written)
            .thenComparing(DataFile::folder)
            .thenComparingInt(file -> CharMatcher.inRange('0', '9')
                    .negate()
                    .indexIn(file.path.substring(file.folder().length())))
            .thenComparing(DataFile::path);

    public DataFile {
        sortedBy = List.copyOf(sortedBy);
        largeValues = largeValues == null ? null : Map.copyOf(largeValues);
    }

    public DataFile(
            String path,
            PartitionId partition,
            long rows,
            long physicalBytes,
            long logicalBytes,
            Instant written,
            List<Integer> sortedBy) {
        this(path, partition, rows, physicalBytes, logicalBytes, written, sortedBy, null);
    }

    public static long rowsIn(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::rows).sum();
    }

    /** With its slash. */
    public String folder() {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    public DataFile movedTo(String newPath) {
        return new DataFile(newPath, partition, rows, physicalBytes, logicalBytes, written, sortedBy, largeValues);
    }
}
