package dev.coppice.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files of one table version, by partition. Immutable, and compared by identity, so it is a cheap cache key. */
public final class TableFiles {
    public static final TableFiles EMPTY = new TableFiles(List.of());

    private final List<Partition> partitions;
    private final long rows;
    private final long logicalBytes;
    private final long physicalBytes;

    private TableFiles(List<Partition> partitions) {
        this.partitions = partitions;
        this.rows = partitions.stream().mapToLong(Partition::rows).sum();
        this.logicalBytes =
                partitions.stream().mapToLong(Partition::logicalBytes).sum();
        this.physicalBytes =
                partitions.stream().mapToLong(Partition::physicalBytes).sum();
    }

    public static TableFiles of(Collection<DataFile> files) {
        Map<PartitionId, List<DataFile>> grouped = new TreeMap<>();
        files.forEach(file -> grouped.computeIfAbsent(file.partition(), id -> new ArrayList<>())
                .add(file));
        return new TableFiles(grouped.entrySet().stream()
                .map(entry -> new Partition(entry.getKey(), entry.getValue()))
                .toList());
    }

    /** In the order of their ids. */
    public List<Partition> partitions() {
        return partitions;
    }

    public Optional<Partition> partition(PartitionId id) {
        int index =
                Collections.binarySearch(partitions, new Partition(id, List.of()), Comparator.comparing(Partition::id));
        return index < 0 ? Optional.empty() : Optional.of(partitions.get(index));
    }

    public Stream<DataFile> stream() {
        return partitions.stream().flatMap(partition -> partition.files().stream());
    }

    public List<DataFile> list() {
        return stream().toList();
    }

    public TableFiles replacing(Collection<DataFile> removed, Collection<DataFile> added) {
        Set<DataFile> gone = new HashSet<>(removed);
        return of(Stream.concat(stream().filter(file -> !gone.contains(file)), added.stream())
                .toList());
    }

    public long rows() {
        return rows;
    }

    public long logicalBytes() {
        return logicalBytes;
    }

    public long physicalBytes() {
        return physicalBytes;
    }
}
