package dev.coppice.infoschema;

import dev.coppice.common.id.TableId;
import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import dev.coppice.sql.statement.ColumnTypes;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of columns, and of the fields inside them. */
final class ColumnViews {
    private static final String DATA_POLICIES = "data_policies ARRAY<STRUCT<name STRING>>";
    private static final String GENERATION_STATUS = """
            async_generation_status
              STRUCT<blocking_error STRUCT<reason STRING, location STRING, debug_info STRING, message STRING>>""";

    /** The place is from 1, and null for a pseudo column. */
    private record TableColumn(
            Table table, Column column, @Nullable Integer place) {
        boolean partitions() {
            Partitioning partitioning = table.layout().partitioning();
            return partitioning != null && partitioning.columnId() == column.id();
        }

        @Nullable
        Integer clusteringPlace() {
            int index = table.layout().clustering().indexOf(column.id());
            return index < 0 ? null : index + 1;
        }
    }

    private record FieldPath(TableId table, String column, String path, Column field) {
        Stream<FieldPath> andInner() {
            return Stream.concat(
                    Stream.of(this),
                    field.fields().stream()
                            .flatMap(inner ->
                                    new FieldPath(table, column, path + "." + inner.name(), inner).andInner()));
        }
    }

    private ColumnViews() {}

    static List<MetadataView<?>> all() {
        ArrayType texts = new ArrayType(ScalarType.STRING);
        return List.of(
                new MetadataView<>(
                                "COLUMNS",
                                Qualifier.EITHER,
                                extent -> extent.tables().flatMap(ColumnViews::columns))
                        .names("table", row -> row.table.id())
                        .text("column_name", row -> row.column.name())
                        .integer("ordinal_position", TableColumn::place)
                        .flag("is_nullable", row -> !row.column.required() && !(row.column.type() instanceof ArrayType))
                        .text("data_type", row -> ColumnTypes.sql(row.column))
                        .text("is_generated", row -> "NEVER")
                        .nulls("generation_expression", "is_stored")
                        .absent(GENERATION_STATUS)
                        .flag("is_hidden", row -> row.column.isPseudo())
                        .nulls("is_updatable")
                        .flag("is_system_defined", row -> row.column.isPseudo())
                        .flag("is_partitioning_column", TableColumn::partitions)
                        .integer("clustering_ordinal_position", TableColumn::clusteringPlace)
                        // BigQuery gives the word, not the value.
                        .text("collation_name", row -> "NULL")
                        .text("column_default", row -> Objects.requireNonNullElse(row.column.defaultValue(), "NULL"))
                        .text("rounding_mode", row -> rounding(row.column))
                        .absent(DATA_POLICIES)
                        .column("policy_tags", texts, row -> row.column.policyTags()),
                new MetadataView<>(
                                "COLUMN_FIELD_PATHS",
                                Qualifier.EITHER,
                                extent -> extent.tables().flatMap(ColumnViews::paths))
                        .names("table", FieldPath::table)
                        .text("column_name", FieldPath::column)
                        .text("field_path", FieldPath::path)
                        .text("data_type", row -> ColumnTypes.sql(row.field))
                        .text("description", row -> row.field.description().isEmpty() ? null : row.field.description())
                        .text("collation_name", row -> "NULL")
                        .text("rounding_mode", row -> rounding(row.field))
                        .absent(DATA_POLICIES)
                        .column("policy_tags", texts, row -> row.field.policyTags()));
    }

    private static Stream<TableColumn> columns(Table table) {
        List<Column> stored = table.layout().storedColumns(table.schema());
        return IntStream.range(0, stored.size())
                .mapToObj(
                        i -> new TableColumn(table, stored.get(i), stored.get(i).isPseudo() ? null : i + 1));
    }

    private static Stream<FieldPath> paths(Table table) {
        return table.schema().columns().stream()
                .flatMap(column -> new FieldPath(table.id(), column.name(), column.name(), column).andInner());
    }

    private static @Nullable String rounding(Column column) {
        return column.limits() == null || column.rounding() == null
                ? null
                : column.rounding().name();
    }
}
