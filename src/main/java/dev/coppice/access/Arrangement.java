package dev.coppice.access;

import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Guards what a table's partitions and row order reveal about its rows. That is as secret as the columns that it comes
 * from, so whatever shows it, or lets a user address rows by it, asks here first.
 */
public enum Arrangement {
    /** Which partitions there are, and which rows each has. */
    PARTITIONS,
    /** That, and the order of the rows, and so which of them share a block. */
    ORDER;

    /** For a table of the access's own snapshot, or for an earlier version of it. */
    public void check(Access access, Table table) {
        needs(table, access.snapshot()).forEach(need -> need.check(access));
    }

    public boolean isOpen(Access access, Table table) {
        return needs(table, access.snapshot()).stream().allMatch(access::allows);
    }

    /** @param snapshot the one that the table is from */
    public List<Need> needs(Table table, Snapshot snapshot) {
        return List.of(new Need.Rows(table.id(), table.key(), null), columns(table, snapshot));
    }

    /** What it takes besides the right to read the table's rows. */
    public Need.Columns columns(Table table, Snapshot snapshot) {
        Set<Integer> ids = new HashSet<>();
        Optional.ofNullable(table.layout().partitioning())
                .map(Partitioning::columnId)
                .ifPresent(ids::add);
        if (this == ORDER) {
            ids.addAll(table.layout().clustering());
            // Files keep their order after the table's clustering has changed.
            ids.addAll(table.files().sortColumns());
        }
        return Need.Columns.of(
                table,
                table.schema().columns().stream()
                        .filter(column -> ids.contains(column.id()))
                        .toList(),
                snapshot);
    }

    /**
     * Checks a change to a table by which a user could learn how its rows lie: an expiration takes them away in the order of
     * their partitions, and a new layout, or the loss of a column, may lift the guard on their order.
     */
    public static void checkChange(Access access, Table old, Table changed) {
        Duration expiration = changed.options().partitionExpiration();
        if (expiration != null && !expiration.equals(old.options().partitionExpiration())) {
            PARTITIONS.check(access, old);
        }
        Set<Integer> kept = changed.schema().columns().stream().map(Column::id).collect(Collectors.toSet());
        if (!changed.layout().equals(old.layout())) {
            ORDER.check(access, old);
            ORDER.check(access, changed);
        } else if (ORDER.columns(old, access.snapshot()).columns().stream()
                .anyMatch(column -> !kept.contains(column.id()))) {
            ORDER.check(access, old);
        }
    }

    /** The table with only the partition that the id's decorator names, if it has one. */
    public static Table narrowed(Access access, Table table, TableId decorated) {
        if (decorated.decorator().isPresent()) {
            PARTITIONS.check(access, table);
        }
        return table.narrowedTo(decorated.decorator());
    }
}
