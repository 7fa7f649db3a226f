package dev.coppice.metadata;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Lists the files of one partition, oldest first. It has at least one. */
public record Partition(PartitionId id, List<DataFile> files) {

    public Partition {
        files = List.copyOf(files);
    }

    public long rows() {
        return files.stream().mapToLong(DataFile::rows).sum();
    }

    public long logicalBytes() {
        return files.stream().mapToLong(DataFile::logicalBytes).sum();
    }

    public long physicalBytes() {
        return files.stream().mapToLong(DataFile::physicalBytes).sum();
    }

    public Instant written() {
        return files.stream()
                .map(DataFile::written)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Whether 90 days without a write have moved it to long-term storage. */
    public boolean isLongTerm(Instant now) {
        return !written().plus(Duration.ofDays(90)).isAfter(now);
    }
}
