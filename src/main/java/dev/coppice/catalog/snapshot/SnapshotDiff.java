package dev.coppice.catalog.snapshot;

import com.google.common.collect.Sets;
import dev.coppice.catalog.stream.WriteStream;
import dev.coppice.catalog.version.Log;
import dev.coppice.common.id.ResourceId;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists what changed from one snapshot to the next. Changes are found by identity, in time that follows the datasets
 * touched.
 */
public record SnapshotDiff(
        List<Change<Project>> projects,
        List<Change<Dataset>> datasets,
        List<Change<Table>> tables,
        List<Change<Routine>> routines,
        Map<ResourceId, Policy> policies,
        List<Change<WriteStream>> streams,
        List<FileChange> files) {

    /** One side is null where the thing was created or dropped. */
    public record Change<T>(@Nullable T before, @Nullable T after) {
        public T either() {
            return after != null ? after : Objects.requireNonNull(before);
        }
    }

    /**
     * The files that left and joined one table, whatever its name was or is, or one write stream.
     *
     * @param table its key
     * @param appended the added files, and any others that must move to the end of their partitions, in their new order
     */
    public record FileChange(UUID table, List<DataFile> removed, List<DataFile> added, List<DataFile> appended) {}

    /** The tables alone, without the cost of comparing their files. */
    public static Stream<Change<Table>> tablesBetween(Snapshot before, Snapshot after) {
        return changes(before.datasets, after.datasets).stream().flatMap(change -> {
            DatasetContents none = DatasetContents.empty(change.either().dataset());
            return changes(
                    Objects.requireNonNullElse(change.before, none).tables(),
                    Objects.requireNonNullElse(change.after, none).tables())
                    .stream();
        });
    }

    public static SnapshotDiff between(Snapshot before, Snapshot after) {
        List<Change<Dataset>> datasets = new ArrayList<>();
        List<Change<Table>> tables = new ArrayList<>();
        List<Change<Routine>> routines = new ArrayList<>();
        for (Change<DatasetContents> change : changes(before.datasets, after.datasets)) {
            DatasetContents none = DatasetContents.empty(change.either().dataset());
            DatasetContents old = Objects.requireNonNullElse(change.before, none);
            DatasetContents now = Objects.requireNonNullElse(change.after, none);
            if (change.before == null || change.after == null || !old.dataset().equals(now.dataset())) {
                datasets.add(new Change<>(
                        change.before == null ? null : old.dataset(), change.after == null ? null : now.dataset()));
            }
            tables.addAll(changes(old.tables(), now.tables()));
            routines.addAll(changes(old.routines(), now.routines()));
        }
        Map<ResourceId, Policy> policies = new HashMap<>();
        changedKeys(before.policies, after.policies).forEach(id -> policies.put(id, after.policy(id)));
        List<Change<WriteStream>> streams = new ArrayList<>();
        before.streams()
                .log()
                .compare(
                        after.streams().log(),
                        (one, other) -> streams.add(
                                new Change<>(one == null ? null : one.value(), other == null ? null : other.value())));
        List<FileChange> files = Stream.concat(
                        changes(byKey(tables, Change::before), byKey(tables, Change::after)).stream()
                                .map(SnapshotDiff::fileChange),
                        streams.stream().flatMap(SnapshotDiff::stagedChanges))
                .toList();
        return new SnapshotDiff(
                changes(before.projects, after.projects), datasets, tables, routines, policies, streams, files);
    }

    /** Whether there is a new resource, or a new file. */
    public boolean addsAnything() {
        return files.stream().anyMatch(change -> !change.added.isEmpty())
                || Stream.of(projects, datasets, tables, routines)
                        .flatMap(List::stream)
                        .anyMatch(change -> change.before() == null);
    }

    static <K, V> List<Change<V>> changes(Map<K, V> before, Map<K, V> after) {
        return changedKeys(before, after)
                .map(key -> new Change<V>(before.get(key), after.get(key)))
                .toList();
    }

    static <K, V> Stream<K> changedKeys(Map<K, V> before, Map<K, V> after) {
        return before == after
                ? Stream.empty()
                : Sets.union(before.keySet(), after.keySet()).stream().filter(key -> before.get(key) != after.get(key));
    }

    private static Map<UUID, Table> byKey(List<Change<Table>> changes, Function<Change<Table>, @Nullable Table> side) {
        return changes.stream()
                .map(side)
                .filter(Objects::nonNull)
                .collect(Collectors.toMap(Table::key, table -> table));
    }

    private static FileChange fileChange(Change<Table> change) {
        TableFiles before = change.before == null ? TableFiles.EMPTY : change.before.files();
        TableFiles after = change.after == null ? TableFiles.EMPTY : change.after.files();
        return new FileChange(
                change.either().key(), onlyIn(before, after), onlyIn(after, before), appended(before, after));
    }

    /** After a rewind, two streams may have had one number. */
    private static Stream<FileChange> stagedChanges(Change<WriteStream> change) {
        WriteStream before = change.before;
        WriteStream after = change.after;
        if (before != null && after != null && !before.origin().equals(after.origin())) {
            return Stream.concat(stagedChanges(new Change<>(before, null)), stagedChanges(new Change<>(null, after)));
        }
        List<DataFile> removed = new ArrayList<>();
        List<DataFile> added = new ArrayList<>();
        stagedFiles(before).compare(stagedFiles(after), (one, other) -> {
            Optional.ofNullable(one).ifPresent(file -> removed.add(file.value()));
            Optional.ofNullable(other).ifPresent(file -> added.add(file.value()));
        });
        return Stream.of(new FileChange(change.either().origin().key(), removed, added, added));
    }

    private static Log<DataFile> stagedFiles(@Nullable WriteStream stream) {
        return stream == null ? Log.empty() : stream.staged().files();
    }

    /** Of each partition, all from the first file that is new or out of its old order. */
    private static List<DataFile> appended(TableFiles before, TableFiles after) {
        if (before == after) {
            return List.of();
        }
        List<DataFile> appended = new ArrayList<>();
        for (Partition partition : after.partitions()) {
            List<DataFile> files = partition.files();
            List<DataFile> old =
                    before.partition(partition.id()).map(Partition::files).orElse(List.of());
            if (!files.equals(old)) {
                int inPlace = 0;
                for (int at = 0; at < old.size() && inPlace < files.size(); at++) {
                    inPlace += old.get(at).equals(files.get(inPlace)) ? 1 : 0;
                }
                appended.addAll(files.subList(inPlace, files.size()));
            }
        }
        return appended;
    }

    /** It looks into no partition that the two share. */
    public static List<DataFile> onlyIn(TableFiles files, TableFiles others) {
        if (files == others) {
            return List.of();
        }
        List<DataFile> only = new ArrayList<>();
        for (Partition partition : files.partitions()) {
            List<DataFile> rivals =
                    others.partition(partition.id()).map(Partition::files).orElse(List.of());
            // Versions share the partitions that did not change, whose lists are then equal at once.
            if (!partition.files().equals(rivals)) {
                Set<DataFile> shared = new HashSet<>(rivals);
                partition.files().stream()
                        .filter(file -> !shared.contains(file))
                        .forEach(only::add);
            }
        }
        return only;
    }
}
