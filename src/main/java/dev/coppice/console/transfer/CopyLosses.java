package dev.coppice.console.transfer;

import dev.coppice.access.Arrangement;
import dev.coppice.catalog.commit.Expiry;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Consent;
import dev.coppice.console.Formats;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Words what copies would delete: the tables that they replace, and rows that are too old for their new place. */
record CopyLosses(Visitor visitor, Instant now) {
    private static final int MAX_NAMED = 10;

    /** The table that a copy to this id would meet, if the user may know of it. */
    Optional<Table> find(TableId id) {
        return visitor.access().snapshot().findTable(id).filter(table -> visitor.may(Permission.TABLES_GET, id));
    }

    /** The source's rows as they would be in a new table, which takes its dataset's default expirations. */
    Table created(Table source, TableId id) {
        Table copy = source.likeness(id, Definition.STORED).withFiles(source.files());
        return visitor.access()
                .snapshot()
                .findDataset(id.datasetId())
                .filter(dataset -> visitor.may(Permission.TABLES_CREATE, dataset.id()))
                .map(dataset -> Expiry.withDefaults(copy, dataset, now))
                .orElse(copy);
    }

    /** The source's rows as they would be in a table that exists, or else in a new one. */
    Table written(Table source, TableId id) {
        return find(id).map(table ->
                        source.withId(id).withDefinition(table.definition()).withOptions(table.options()))
                .orElseGet(() -> created(source, id));
    }

    long expiredRows(Table source, Table copy) {
        return source.layout().partitioning() instanceof Partitioning.ByTime
                        && Arrangement.PARTITIONS.isOpen(visitor.access(), source)
                ? Expiry.expired(copy, now).stream().mapToLong(Partition::rows).sum()
                : 0;
    }

    /** @param replacing words the loss of the replaced tables, if there are any */
    void ask(Consent consent, List<Table> replaced, String replacing, long expiredRows) {
        List<String> losses = new ArrayList<>();
        if (!replaced.isEmpty()) {
            losses.add(replacing);
        }
        if (expiredRows > 0) {
            losses.add("The destination's partition expiration drops " + Formats.count(expiredRows, "row")
                    + " of the copy at once. The source keeps them.");
        }
        if (!losses.isEmpty()) {
            consent.require(replaced.stream().map(Table::key).toList(), String.join("\n", losses));
        }
    }

    static String replacing(List<Table> tables) {
        String names = tables.stream()
                .limit(MAX_NAMED)
                .map(table -> Formats.shorten(table.id().table(), 40))
                .collect(Collectors.joining(", ", "", tables.size() > MAX_NAMED ? " and more" : ""));
        long rows = tables.stream().mapToLong(table -> table.files().rows()).sum();
        return "This overwrites " + Formats.count(tables.size(), "table") + ", and deletes "
                + Formats.count(rows, "row") + ": " + names + ".";
    }
}
