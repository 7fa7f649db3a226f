package dev.coppice.infoschema;

import dev.coppice.access.Arrangement;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.common.id.DatasetId;
import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.Table;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of how much tables hold. */
final class StorageViews {
    static final String LEGACY_NAME = "__TABLES__";

    /** Some of a table's partitions, of which a deleted table has none. */
    private record Part(
            Table table,
            @Nullable String label,
            List<Partition> partitions,
            Extent extent,
            @Nullable Deletion deletion) {

        long historyBytes() {
            return deletion == null
                    ? extent.session()
                            .snapshot()
                            .timeline(table.id(), extent.now())
                            .physicalBytes()
                    : deletion.timeline(table.id(), extent.now()).orElseThrow().physicalBytes();
        }

        @Nullable
        String deletionReason() {
            if (deletion == null) {
                return null;
            }
            if (deletion.resource() instanceof DatasetId) {
                return "DATASET_DELETION";
            }
            Instant expiration = table.options().expiration();
            return expiration != null && !expiration.isAfter(deletion.time()) ? "TABLE_EXPIRATION" : "USER_DELETED";
        }

        long total(ToLongFunction<Partition> measure) {
            return partitions.stream().mapToLong(measure).sum();
        }

        long longTerm(ToLongFunction<Partition> measure) {
            return partitions.stream()
                    .filter(partition -> partition.isLongTerm(extent.now()))
                    .mapToLong(measure)
                    .sum();
        }

        long active(ToLongFunction<Partition> measure) {
            return total(measure) - longTerm(measure);
        }

        long billableBytes() {
            Dataset dataset = extent.session().snapshot().dataset(table.id().datasetId());
            return total(
                    "PHYSICAL".equals(dataset.storage().get(StorageOption.STORAGE_BILLING_MODEL))
                            ? Partition::physicalBytes
                            : Partition::logicalBytes);
        }

        Instant written() {
            return partitions.stream()
                    .map(Partition::written)
                    .max(Comparator.naturalOrder())
                    .orElse(table.modified());
        }
    }

    private StorageViews() {}

    static List<MetadataView<?>> all() {
        MetadataView<?> partitions = new MetadataView<>("PARTITIONS", Qualifier.DATASET, StorageViews::partitions)
                .names("table", part -> part.table.id())
                .text("partition_id", Part::label)
                .integer("total_rows", part -> part.total(Partition::rows))
                .integer("total_logical_bytes", part -> part.total(Partition::logicalBytes))
                .integer("total_billable_bytes", Part::billableBytes)
                .timestamp("last_modified_time", Part::written)
                .text("storage_tier", part -> part.longTerm(Partition::rows) > 0 ? "LONG_TERM" : "ACTIVE");
        return Stream.concat(
                        Stream.of(partitions),
                        Level.projectAndAbove("TABLE_STORAGE", StorageViews::tableStorage).stream())
                .toList();
    }

    static MetadataView<Table> legacyTables() {
        return new MetadataView<>(LEGACY_NAME, Qualifier.DATASET, Extent::tables)
                .text("project_id", table -> table.id().project())
                .text("dataset_id", table -> table.id().dataset())
                .text("table_id", table -> table.id().table())
                .integer("creation_time", table -> table.created().toEpochMilli())
                .integer("last_modified_time", table -> table.modified().toEpochMilli())
                .integer("row_count", table -> table.files().rows())
                .integer("size_bytes", table -> table.files().logicalBytes())
                .integer(
                        "type",
                        table -> table.definition().hasFiles()
                                ? 1
                                : table.definition() instanceof Definition.View ? 2 : 3);
    }

    private static MetadataView<Part> tableStorage(String name, Level level) {
        return new MetadataView<>(
                        name,
                        Qualifier.REGION,
                        extent -> level.rows(extent, one -> Stream.concat(wholeTables(one), deletedTables(one))))
                .when(level == Level.FOLDER, view -> view.absent("folder_numbers ARRAY<INT64>"))
                .text("project_id", part -> part.table.id().project())
                .integer("project_number", part -> null)
                .names("table", part -> part.table.id())
                .timestamp("creation_time", part -> part.table.created())
                .integer("total_rows", part -> part.total(Partition::rows))
                .integer(
                        "total_partitions",
                        part -> part.table.layout().partitioning() == null ? 0 : part.partitions.size())
                .integer("total_logical_bytes", part -> part.total(Partition::logicalBytes))
                .integer("active_logical_bytes", part -> part.active(Partition::logicalBytes))
                .integer("long_term_logical_bytes", part -> part.longTerm(Partition::logicalBytes))
                .integer("current_physical_bytes", part -> part.total(Partition::physicalBytes))
                .integer("total_physical_bytes", part -> part.total(Partition::physicalBytes) + part.historyBytes())
                .integer("active_physical_bytes", part -> part.active(Partition::physicalBytes) + part.historyBytes())
                .integer("long_term_physical_bytes", part -> part.longTerm(Partition::physicalBytes))
                .integer("time_travel_physical_bytes", Part::historyBytes)
                .timestamp("storage_last_modified_time", part -> part.partitions.isEmpty() ? null : part.written())
                .column("deleted", ScalarType.BOOL, part -> part.deletion != null)
                .text("table_type", part -> part.table.definition().tableType())
                .text("managed_table_type", part -> TableViews.managedType(part.table))
                .integer("fail_safe_physical_bytes", part -> 0)
                .absent("last_metadata_index_refresh_time TIMESTAMP")
                .text("table_deletion_reason", Part::deletionReason)
                .timestamp("table_deletion_time", part -> part.deletion == null ? null : part.deletion.time());
    }

    private static Stream<Part> wholeTables(Extent extent) {
        return extent.tables()
                .filter(table -> table.definition().hasFiles())
                .map(table -> new Part(table, null, table.files().partitions(), extent, null));
    }

    private static Stream<Part> deletedTables(Extent extent) {
        return extent.deletions()
                .flatMap(deletion -> deletion.timelines(extent.now())
                        .filter(timeline -> extent.maySee(timeline.id(), deletion))
                        .map(timeline -> timeline.latest().table())
                        .filter(table -> table.definition().hasFiles())
                        .map(table -> new Part(table, null, List.of(), extent, deletion)));
    }

    /** A partition's id tells what its rows hold, so it is only for those who may read them. */
    private static Stream<Part> partitions(Extent extent) {
        return wholeTables(extent)
                .filter(whole -> extent.session().accessControl().relyOn(Arrangement.PARTITIONS, whole.table))
                .flatMap(whole -> {
                    Partitioning partitioning = whole.table.layout().partitioning();
                    return partitioning == null
                            ? Stream.of(whole)
                            : whole.partitions.stream()
                                    .map(partition -> new Part(
                                            whole.table,
                                            partitioning.label(partition.id()),
                                            List.of(partition),
                                            extent,
                                            null));
                });
    }
}
