package dev.coppice.catalog.repository;

import dev.coppice.catalog.snapshot.DatasetContents;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.store.Documents;
import dev.coppice.catalog.store.Inserts;
import dev.coppice.catalog.version.Log;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Author;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Routine;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

@Table("DELETION")
record DeletionRow(
        @Id UUID id,
        long number,
        Instant time,
        String author,
        @Nullable String tableName,
        String dataset,
        String routines,
        String policies) {
    interface Repository extends ListCrudRepository<DeletionRow, UUID>, Inserts<DeletionRow> {}

    static DeletionRow of(Log.Entry<Deletion> entry) {
        Deletion deletion = entry.value();
        DatasetContents contents = deletion.contents();
        return new DeletionRow(
                deletion.id(),
                entry.number(),
                deletion.time(),
                Documents.write(deletion.author()),
                deletion.resource() instanceof TableId table ? table.table() : null,
                Documents.write(DatasetRow.of(contents.dataset())),
                Documents.write(contents.routines().values().stream()
                        .map(RoutineRow::of)
                        .toArray(RoutineRow[]::new)),
                Documents.write(deletion.policies().entrySet().stream()
                        .map(policy -> PolicyRow.of(policy.getKey(), policy.getValue()))
                        .toArray(PolicyRow[]::new)));
    }

    Deletion toDeletion(Map<String, TableHistory> histories) {
        Dataset settings = Documents.read(dataset, DatasetRow.class).toDataset();
        SortedMap<String, Routine> byName = new TreeMap<>();
        Stream.of(Documents.read(routines, RoutineRow[].class))
                .forEach(row -> byName.put(row.id().routine(), row.toRoutine()));
        return new Deletion(
                id,
                time,
                Documents.read(author, Author.class),
                tableName == null ? settings.id() : settings.id().table(tableName),
                new DatasetContents(
                        settings, Collections.emptySortedMap(), Collections.unmodifiableSortedMap(byName), histories),
                Stream.of(Documents.read(policies, PolicyRow[].class))
                        .collect(Collectors.toUnmodifiableMap(PolicyRow::resource, PolicyRow::toPolicy)));
    }
}
