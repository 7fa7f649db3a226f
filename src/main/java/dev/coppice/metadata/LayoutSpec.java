package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * States a layout by its columns' names, as a form or a request does before the schema is known.
 *
 * @param partitionColumn empty for ingestion time
 * @param partitioning any column id will do; null for none
 */
public record LayoutSpec(String partitionColumn, @Nullable Partitioning partitioning, List<String> clustering) {
    public static final LayoutSpec PLAIN = new LayoutSpec("", null, List.of());

    public static LayoutSpec byTime(String column, Granularity granularity) {
        return new LayoutSpec(column, Partitioning.ByTime.ingestion(granularity), List.of());
    }

    public static LayoutSpec byRange(String column, long start, long end, long interval) {
        return new LayoutSpec(column, new Partitioning.ByRange(0, start, end, interval), List.of());
    }

    public static LayoutSpec of(Layout layout, Schema schema) {
        List<String> clustering =
                layout.clustering().stream().map(id -> schema.column(id).name()).toList();
        Partitioning partitioning = layout.partitioning();
        String column = partitioning == null || layout.isByIngestionTime()
                ? ""
                : schema.column(partitioning.columnId()).name();
        return new LayoutSpec(column, partitioning, clustering);
    }

    public LayoutSpec clusteredBy(List<String> columns) {
        return new LayoutSpec(partitionColumn, partitioning, List.copyOf(columns));
    }

    public Layout resolve(Schema schema) {
        Partitioning resolved = partitioning;
        if (partitioning instanceof Partitioning.ByRange range) {
            resolved = new Partitioning.ByRange(
                    idOf(partitionColumn, "partitioning", schema), range.start(), range.end(), range.interval());
        } else if (partitioning instanceof Partitioning.ByTime time && !partitionColumn.isEmpty()) {
            resolved = new Partitioning.ByTime(idOf(partitionColumn, "partitioning", schema), time.granularity());
        }
        Layout layout = new Layout(
                resolved,
                clustering.stream()
                        .map(name -> idOf(name, "clustering", schema))
                        .toList());
        layout.check(schema);
        return layout;
    }

    private static int idOf(String name, String purpose, Schema schema) {
        return schema.column(name)
                .orElseThrow(() -> CoppiceException.invalid("The field specified for " + purpose
                        + " cannot be found in the schema. Invalid field: " + name))
                .id();
    }

    /** As BigQuery's errors print it: {@code interval(type:day,field:dt) clustering(user_id)}. */
    public String describe() {
        List<String> parts = new ArrayList<>();
        String field = partitionColumn.isEmpty() ? "" : ",field:" + partitionColumn;
        if (partitioning instanceof Partitioning.ByRange range) {
            parts.add("range(type:integer" + field + ",start:" + range.start() + ",end:" + range.end() + ",interval:"
                    + range.interval() + ")");
        } else if (partitioning instanceof Partitioning.ByTime time) {
            parts.add("interval(type:" + Names.fold(time.granularity().name()) + field + ")");
        }
        if (!clustering.isEmpty()) {
            parts.add("clustering(" + String.join(",", clustering) + ")");
        }
        return parts.isEmpty() ? "none" : String.join(" ", parts);
    }
}
