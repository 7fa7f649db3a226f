package dev.coppice.infoschema;

import dev.coppice.common.id.TableId;
import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.Table;
import dev.coppice.sql.statement.ObjectKind;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of tables and their options. */
final class TableViews {
    private record TableOption(TableId table, Option option) {}

    private TableViews() {}

    static List<MetadataView<?>> all() {
        return List.of(
                new MetadataView<>("TABLES", Qualifier.EITHER, Extent::tables)
                        .names("table", Table::id)
                        .text("table_type", table -> table.definition().tableType())
                        .text("managed_table_type", TableViews::managedType)
                        .flag("is_insertable_into", table -> table.definition().isWritable())
                        .flag(
                                "is_fine_grained_mutations_enabled",
                                table -> isOn(StorageOption.ENABLE_FINE_GRAINED_MUTATIONS, table))
                        .flag("is_typed", table -> false)
                        .flag("is_change_history_enabled", table -> isOn(StorageOption.ENABLE_CHANGE_HISTORY, table))
                        .timestamp("creation_time", Table::created)
                        .names("base_table", TableViews::baseOf)
                        .timestamp("snapshot_time_ms", TableViews::takenAt)
                        .nulls("replica_source_catalog", "replica_source_schema", "replica_source_name")
                        .nulls("replication_status", "replication_error")
                        .text("ddl", Ddl::of)
                        .absent("default_collation_name STRING, sync_status JSON")
                        .absent("upsert_stream_apply_watermark TIMESTAMP"),
                new MetadataView<>("VIEWS", Qualifier.EITHER, extent -> ofKind(ObjectKind.VIEW, extent))
                        .names("table", Table::id)
                        .text("view_definition", table -> ((Definition.View) table.definition()).query())
                        .nulls("check_option")
                        .flag("use_standard_sql", table -> true),
                new MetadataView<>(
                                "TABLE_SNAPSHOTS",
                                Qualifier.EITHER,
                                extent -> ofKind(ObjectKind.SNAPSHOT_TABLE, extent))
                        .names("table", Table::id)
                        .names("base_table", TableViews::baseOf)
                        .timestamp("snapshot_time", TableViews::takenAt),
                new MetadataView<>("TABLE_OPTIONS", Qualifier.EITHER, TableViews::options)
                        .names("table", TableOption::table)
                        .option(TableOption::option));
    }

    static @Nullable String managedType(Table table) {
        return table.definition().hasFiles() ? "NATIVE" : null;
    }

    private static boolean isOn(StorageOption option, Table table) {
        return Boolean.parseBoolean(table.options().storage().get(option));
    }

    private static Stream<Table> ofKind(ObjectKind kind, Extent extent) {
        return extent.tables().filter(table -> ObjectKind.of(table) == kind);
    }

    private static Stream<TableOption> options(Extent extent) {
        return extent.tables()
                .flatMap(table -> Option.of(table).stream().map(option -> new TableOption(table.id(), option)));
    }

    private static @Nullable TableId baseOf(Table table) {
        if (table.definition() instanceof Definition.Clone clone) {
            return clone.base();
        }
        return table.definition() instanceof Definition.Snapshot snapshot ? snapshot.base() : null;
    }

    private static @Nullable Instant takenAt(Table table) {
        if (table.definition() instanceof Definition.Clone clone) {
            return clone.taken();
        }
        return table.definition() instanceof Definition.Snapshot snapshot ? snapshot.taken() : null;
    }
}
