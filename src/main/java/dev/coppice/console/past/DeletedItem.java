package dev.coppice.console.past;

import dev.coppice.catalog.commit.Expiry;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.TableKind;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import java.time.Instant;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Describes a deleted table or dataset.
 *
 * @param tables what went with it, as far as the visitor may know
 */
record DeletedItem(Deletion deletion, List<Table> tables, boolean mayRestore) {

    static String nameOf(ResourceId id) {
        return id instanceof TableId table ? table.table() : ((DatasetId) id).dataset();
    }

    /** As a notice names it. */
    static String subject(ResourceId id) {
        return (id instanceof DatasetId ? "the dataset " : "") + nameOf(id);
    }

    /** A table's name comes with its dataset's. */
    static String pathOf(Deletion deletion) {
        return (deletion.resource() instanceof TableId table ? table.dataset() + "." : "")
                + nameOf(deletion.resource());
    }

    static String urlOf(Deletion deletion) {
        return Links.deleted(deletion.resource().projectId()) + "/" + deletion.id();
    }

    public String url() {
        return urlOf(deletion);
    }

    public String name() {
        return nameOf(deletion.resource());
    }

    public String path() {
        return pathOf(deletion);
    }

    public DatasetId datasetId() {
        return deletion.contents().dataset().id();
    }

    public boolean isDataset() {
        return deletion.resource() instanceof DatasetId;
    }

    public String kind() {
        return isDataset() ? "Dataset" : TableKind.of(tables.get(0)).label();
    }

    public String icon() {
        return isDataset() ? "dataset" : TableKind.of(tables.get(0)).icon();
    }

    public boolean hasViews() {
        return tables.stream().anyMatch(table -> table.definition() instanceof Definition.View);
    }

    /** Those of the partitions that have become too old since. */
    long expiredRows(Instant now) {
        return tables.stream()
                .flatMap(table -> Expiry.expired(table, now).stream())
                .mapToLong(Partition::rows)
                .sum();
    }

    /** Empty where no rows are stored. */
    public String size() {
        return tables.stream().anyMatch(table -> table.definition().hasFiles())
                ? Formats.bytes(sum(TableFiles::logicalBytes))
                : "";
    }

    public String contents() {
        if (isDataset()) {
            return tables.isEmpty() ? "" : Formats.count(tables.size(), "table");
        }
        return size().isEmpty() ? "" : Formats.count(sum(TableFiles::rows), "row");
    }

    private long sum(ToLongFunction<TableFiles> figure) {
        return tables.stream().map(Table::files).mapToLong(figure).sum();
    }
}
