package dev.coppice.infoschema;

import dev.coppice.common.id.TableId;
import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.metadata.Definition;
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
                        .flag("is_insertable_into", table -> table.definition().isWritable())
                        .flag("is_typed", table -> false)
                        .timestamp("creation_time", Table::created)
                        .names("base_table", TableViews::baseOf)
                        .timestamp("snapshot_time_ms", TableViews::takenAt)
                        .text("ddl", Ddl::of)
                        .nulls("default_collation_name"),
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
                        .text("option_name", row -> row.option.name())
                        .text("option_type", row -> row.option.type())
                        .text("option_value", row -> row.option.value()));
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
