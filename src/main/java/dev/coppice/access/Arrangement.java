package dev.coppice.access;

import dev.coppice.catalog.Snapshot;
import dev.coppice.model.Partitioning;
import dev.coppice.model.Table;
import dev.coppice.model.TableId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the way in which a table's rows lie tells about them. It is as secret as the columns that it comes from, so
 * whatever shows it, or lets a user address rows by it, asks here first.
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
    public Need columns(Table table, Snapshot snapshot) {
        Set<Integer> ids = new HashSet<>();
        Optional.ofNullable(table.layout().partitioning())
                .map(Partitioning::columnId)
                .ifPresent(ids::add);
        if (this == ORDER) {
            ids.addAll(table.layout().clustering());
            // Files keep their order after the table's clustering has changed.
            table.files().stream().forEach(file -> ids.addAll(file.sortedBy()));
        }
        return Need.Columns.of(
                table,
                table.schema().columns().stream()
                        .filter(column -> ids.contains(column.id()))
                        .toList(),
                snapshot);
    }

    /** The table with only the partition that the id's decorator names, if it has one. */
    public static Table narrowed(Access access, Table table, TableId decorated) {
        if (decorated.decorator().isPresent()) {
            PARTITIONS.check(access, table);
        }
        return table.narrowedTo(decorated.decorator());
    }
}
