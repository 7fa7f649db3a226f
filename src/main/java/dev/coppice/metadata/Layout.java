package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Says how a table's rows are partitioned and clustered. {@code clustering} holds column ids, most significant first.
 */
public record Layout(@Nullable Partitioning partitioning, List<Integer> clustering) implements Serializable {
    public static final Layout PLAIN = new Layout(null, List.of());
    public static final int MAX_CLUSTERING_COLUMNS = 4;

    private static final Set<ScalarType> CLUSTERABLE = EnumSet.complementOf(
            EnumSet.of(ScalarType.FLOAT64, ScalarType.BYTES, ScalarType.TIME, ScalarType.INTERVAL, ScalarType.JSON));

    public Layout {
        clustering = List.copyOf(clustering);
    }

    public static boolean canClusterBy(Type type) {
        return type instanceof ScalarType scalar && CLUSTERABLE.contains(scalar);
    }

    public static boolean canPartitionByTime(Type type) {
        return type == ScalarType.DATE || type == ScalarType.DATETIME || type == ScalarType.TIMESTAMP;
    }

    public boolean isClustered() {
        return !clustering.isEmpty();
    }

    public boolean isByIngestionTime() {
        return partitioning instanceof Partitioning.ByTime time && time.isIngestion();
    }

    public Layout withClustering(List<Integer> columnIds) {
        return new Layout(partitioning, columnIds);
    }

    /** The columns that files hold: the schema's, then {@code _PARTITIONTIME} where there is one. */
    public List<Column> storedColumns(Schema schema) {
        List<Column> stored = new ArrayList<>(schema.columns());
        if (isByIngestionTime()) {
            stored.add(Column.PARTITION_TIME);
        }
        return stored;
    }

    /** Refuses a layout that BigQuery would refuse for these columns. */
    public void check(Schema schema) {
        if (partitioning != null) {
            checkPartitioning(partitioning, schema.column(partitioning.columnId()));
        }
        if (clustering.size() > MAX_CLUSTERING_COLUMNS) {
            throw CoppiceException.invalid(clustering.size() + " clustering fields specified, exceeding the limit of "
                    + MAX_CLUSTERING_COLUMNS);
        }
        for (int id : clustering) {
            Column column = schema.column(id);
            if (clustering.indexOf(id) != clustering.lastIndexOf(id)) {
                throw CoppiceException.invalid("Field " + column.name() + " is listed twice for clustering");
            }
            if (!canClusterBy(column.type())) {
                throw CoppiceException.invalid("Field " + column.name() + " has type "
                        + column.type().sql() + ", which is not supported for clustering");
            }
        }
    }

    private static void checkPartitioning(Partitioning partitioning, Column column) {
        if (partitioning instanceof Partitioning.ByTime time) {
            if (!canPartitionByTime(column.type())) {
                throw CoppiceException.invalid("The field specified for time partitioning can only be of type "
                        + "TIMESTAMP, DATE or DATETIME. The type found is: "
                        + column.type().sql() + ".");
            }
            if (column.type() == ScalarType.DATE && time.granularity() == Granularity.HOUR) {
                throw CoppiceException.invalid("The DATE field " + column.name() + " cannot be partitioned by hour");
            }
        } else if (column.type() != ScalarType.INT64) {
            throw CoppiceException.invalid("The field specified for range partitioning can only be of type INT64. "
                    + "The type found is: " + column.type().sql() + ".");
        }
    }

    /** The PARTITION BY and CLUSTER BY clauses that state this layout; empty for a plain one. */
    public String sql(Schema schema) {
        List<String> clauses = new ArrayList<>();
        if (partitioning != null) {
            clauses.add("PARTITION BY " + expression(partitioning, schema.column(partitioning.columnId())));
        }
        if (isClustered()) {
            clauses.add(clustering.stream()
                    .map(id -> Names.quoteIfNeeded(schema.column(id).name()))
                    .collect(Collectors.joining(", ", "CLUSTER BY ", "")));
        }
        return String.join(" ", clauses);
    }

    private static String expression(Partitioning partitioning, Column column) {
        String name = Names.quoteIfNeeded(column.name());
        if (partitioning instanceof Partitioning.ByRange range) {
            return "RANGE_BUCKET(" + name + ", GENERATE_ARRAY(" + range.start() + ", " + range.end() + ", "
                    + range.interval() + "))";
        }
        Granularity granularity = ((Partitioning.ByTime) partitioning).granularity();
        if (granularity != Granularity.DAY) {
            return column.type().sql() + "_TRUNC(" + name + ", " + granularity + ")";
        }
        return column.type() == ScalarType.DATE ? name : "DATE(" + name + ")";
    }

    /** Whether it partitions or clusters by the column. */
    public boolean arrangesBy(Column column) {
        return clustering.contains(column.id()) || (partitioning != null && partitioning.columnId() == column.id());
    }
}
