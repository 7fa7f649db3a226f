package dev.coppice.engine.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.xxhash64;

import com.google.common.collect.Iterators;
import dev.coppice.engine.Cluster;
import dev.coppice.engine.spark.sql.SparkRows;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.storage.file.SharedFolders;
import dev.coppice.type.Micros;
import dev.coppice.type.Type;
import dev.coppice.vector.RowStream;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Our own code as frames, each of which gives one {@link Parcel} for each of Spark's tasks. */
final class Frames {
    private static final int BATCH_ROWS = 1024;

    private Frames() {}

    static <R> Dataset<byte[]> running(SparkSession session, List<Cluster.Task<R>> tasks) {
        MapFunction<Long, byte[]> run = place -> Parcel.of(tasks.get(place.intValue()));
        return session.range(0, tasks.size(), 1, tasks.size()).map(run, Encoders.BINARY());
    }

    /** A range has as many partitions as the cluster has cores, and Spark deals them out to its workers in turn. */
    static Dataset<byte[]> checking(SparkSession session, SharedFolders folders) {
        MapPartitionsFunction<Long, byte[]> run = unused -> Iterators.singletonIterator(Parcel.of(progress -> {
            folders.check();
            return true;
        }));
        return session.range(1).mapPartitions(run, Encoders.BINARY());
    }

    static Dataset<byte[]> draining(Dataset<Row> frame, Cluster.Query query, Cluster.Sink<?> sink) {
        List<Type> types = query.plan().columns().stream().map(PlanColumn::type).toList();
        MapPartitionsFunction<Row, byte[]> drain =
                rows -> Iterators.singletonIterator(Parcel.of(progress -> sink.take(batches(types, rows), progress)));
        return (query.layout().equals(Layout.PLAIN) ? frame : inRanges(frame, query))
                .mapPartitions(drain, Encoders.BINARY());
    }

    private static RowStream batches(List<Type> types, Iterator<Row> rows) {
        Iterator<List<Row>> batches = Iterators.partition(rows, BATCH_ROWS);
        return () -> batches.hasNext() ? SparkRows.batch(types, batches.next()) : null;
    }

    /** A hash of the row comes last, so that one large partition or one common key is shared out too. */
    private static Dataset<Row> inRanges(Dataset<Row> frame, Cluster.Query query) {
        List<Integer> ids = query.columns().stream().map(column -> column.id()).toList();
        List<Column> keys = new ArrayList<>();
        Partitioning partitioning = query.layout().partitioning();
        if (partitioning != null) {
            UDF1<Object, Long> number = key -> partitionOf(partitioning, key).number();
            keys.add(udf(number, DataTypes.LongType).apply(col(nameOf(partitioning.columnId()))));
        }
        query.layout().clustering().forEach(id -> keys.add(col(nameOf(id))));
        keys.add(xxhash64(ids.stream().map(id -> col(nameOf(id))).toArray(Column[]::new)));
        return frame.toDF(ids.stream().map(Frames::nameOf).toArray(String[]::new))
                .repartitionByRange(keys.toArray(Column[]::new));
    }

    private static String nameOf(int columnId) {
        return "c" + columnId;
    }

    private static PartitionId partitionOf(Partitioning partitioning, @Nullable Object key) {
        if (key == null) {
            return PartitionId.NULL;
        }
        return partitioning.partitionOf(key instanceof LocalDateTime time ? Micros.of(time) : (Long) key);
    }
}
