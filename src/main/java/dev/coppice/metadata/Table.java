package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Describes one immutable version of a table or a view. The catalog stamps {@code modified} and {@code version} when it
 * commits a change.
 *
 * @param key tells a table from an earlier one of the same name
 * @param version changes with anything that could change a query's answer, but not with re-clustering
 */
public record Table(
        TableId id,
        UUID key,
        long version,
        Instant created,
        Instant modified,
        Definition definition,
        Schema schema,
        Layout layout,
        TableOptions options,
        TableFiles files) {

    /** A wildcard has the columns of the last of its tables in this order. */
    public static final Comparator<Table> BY_CREATION = Comparator.comparing(Table::created)
            .thenComparing(table -> table.id().table());

    /** A key goes with its columns, and a snapshot keeps every row, however the table was made or stored. */
    public Table {
        if (!options.keys().isEmpty()) {
            options = options.withKeys(options.keys().stream()
                    .filter(each -> each.columnIds().stream().allMatch(schema::has))
                    .toList());
        }
        if (definition instanceof Definition.Snapshot) {
            options = options.withPartitionExpiration(null);
        }
    }

    /** An empty, plain table that is not in the catalog yet. */
    public static Table of(TableId id, Definition definition, Schema schema) {
        return new Table(
                id,
                UUID.randomUUID(),
                0,
                Instant.EPOCH,
                Instant.EPOCH,
                definition,
                schema,
                Layout.PLAIN,
                TableOptions.NONE,
                TableFiles.EMPTY);
    }

    /** What LIKE, a copy, a clone, a snapshot and a restored one take over: all but the rows and the expiration time. */
    public Table likeness(TableId newId, Definition kind) {
        return of(newId, Definition.STORED, schema)
                .withLayout(layout)
                .withOptions(options.withExpiration(null))
                .withDefinition(kind);
    }

    public Table withId(TableId changed) {
        return new Table(changed, key, version, created, modified, definition, schema, layout, options, files);
    }

    public Table withDefinition(Definition changed) {
        return new Table(id, key, version, created, modified, changed, schema, layout, options, files);
    }

    public Table withSchema(Schema changed) {
        return new Table(id, key, version, created, modified, definition, changed, layout, options, files);
    }

    public Table withLayout(Layout changed) {
        return new Table(id, key, version, created, modified, definition, schema, changed, options, files);
    }

    public Table withOptions(TableOptions changed) {
        if (definition instanceof Definition.Snapshot && changed.partitionExpiration() != null) {
            throw CoppiceException.invalid("A snapshot keeps all its rows, so it cannot have a partition expiration");
        }
        return new Table(id, key, version, created, modified, definition, schema, layout, changed, files);
    }

    public Table withFiles(TableFiles changed) {
        return new Table(id, key, version, created, modified, definition, schema, layout, options, changed);
    }

    public Table replacingFiles(Collection<DataFile> removed, Collection<DataFile> added) {
        return withFiles(files.replacing(removed, added));
    }

    /** Refuses a view, a snapshot and an external table. */
    public void checkWritable() {
        if (!definition.isWritable()) {
            throw CoppiceException.invalid(id.describe()
                    + " is not allowed for this operation because it currently has type " + definition.tableType());
        }
    }

    /** The partition that a decorator names. */
    public PartitionId partitionNamed(String decorator) {
        Partitioning partitioning = layout.partitioning();
        if (partitioning == null) {
            throw CoppiceException.invalid(
                    "Cannot use the partition decorator $" + decorator + " on a table that is not partitioned: " + id);
        }
        return partitioning.parse(decorator);
    }

    public List<DataFile> filesOf(PartitionId partition) {
        return files.partition(partition).map(Partition::files).orElse(List.of());
    }

    /** With only the files of the partition that a decorator names, if there is one. */
    public Table narrowedTo(Optional<String> decorator) {
        return decorator
                .map(label -> withFiles(TableFiles.of(filesOf(partitionNamed(label)))))
                .orElse(this);
    }

    /** Whether the other is this very table, with at most other files and another version. */
    public boolean differsOnlyInRows(Table other) {
        return equals(other.withFiles(files).asOf(version, modified));
    }

    /** The restrictions that it brings along, if it is an earlier version. */
    public Set<String> pastRestrictions() {
        return definition instanceof Definition.Past past ? past.restrictedColumns() : Set.of();
    }

    /** Whether it was taken from a table's history. */
    public boolean isPast() {
        return definition instanceof Definition.Past;
    }

    /** Whether it was taken from the history of a table that is no more. */
    public boolean isDeleted() {
        return definition instanceof Definition.Past past && past.deleted();
    }

    /** The moment that it shows. */
    public Instant momentOr(Instant now) {
        return definition instanceof Definition.Past past ? past.moment() : now;
    }

    /** With the number and the time of another of its versions. */
    public Table asOf(long otherVersion, Instant made) {
        return new Table(id, key, otherVersion, created, made, definition, schema, layout, options, files);
    }

    /** The next version, made at this moment. */
    public Table stamped(Instant now) {
        Instant born = version == 0 ? now : created;
        return new Table(id, key, version + 1, born, now, definition, schema, layout, options, files);
    }
}
