package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import dev.coppice.type.Micros;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Picks a row's partition by the value of one column. A key is an INT64 itself, or a time in UTC microseconds. */
public sealed interface Partitioning extends Serializable {
    int MAX_PARTITIONS = 10_000;

    /** Refuses a write to more partitions than a table may have. */
    static void checkCount(long partitions) {
        if (partitions > MAX_PARTITIONS) {
            throw CoppiceException.invalidQuery("Too many partitions produced by query, allowed " + MAX_PARTITIONS
                    + ", query produces at least " + partitions + " partitions");
        }
    }

    int columnId();

    PartitionId partitionOf(long key);

    /** By the column's value in a row. */
    default PartitionId partitionOfValue(@Nullable Object value) {
        if (value instanceof LocalDate day) {
            return partitionOf(Micros.of(day.atStartOfDay()));
        }
        if (value instanceof LocalDateTime civil) {
            return partitionOf(Micros.of(civil));
        }
        if (value instanceof Instant instant) {
            return partitionOf(Micros.of(instant));
        }
        return value == null ? PartitionId.NULL : partitionOf((long) value);
    }

    /** The least key in an ordinary partition. */
    long firstKey(PartitionId partition);

    /** The greatest key in an ordinary partition. */
    long lastKey(PartitionId partition);

    /** The partition's id as users see it, such as {@code 20180131} or {@code __NULL__}. */
    default String label(PartitionId partition) {
        if (partition.isSpecial()) {
            return partition.equals(PartitionId.NULL) ? "__NULL__" : "__UNPARTITIONED__";
        }
        return this instanceof ByTime time
                ? time.granularity.label(partition.number())
                : Long.toString(firstKey(partition));
    }

    /** The partition that a label, or a {@code table$label} decorator, names. */
    default PartitionId parse(String label) {
        if (label.equals("__NULL__")) {
            return PartitionId.NULL;
        }
        try {
            PartitionId partition = label.equals("__UNPARTITIONED__")
                    ? PartitionId.UNPARTITIONED
                    : partitionOf(this instanceof ByTime time ? time.keyOf(label) : Long.parseLong(label));
            if (label(partition).equals(label)) {
                return partition;
            }
        } catch (DateTimeException | NumberFormatException e) {
            throw invalidLabel(label);
        }
        throw invalidLabel(label);
    }

    private CoppiceException invalidLabel(String label) {
        String example = label(new PartitionId(this instanceof ByTime ? 50 : 0));
        return CoppiceException.invalid("Invalid partition ID \"" + label + "\". This table's look like " + example);
    }

    /** By a DATE, DATETIME or TIMESTAMP column, or by ingestion time. */
    record ByTime(int columnId, Granularity granularity) implements Partitioning {
        /** The least key that has a partition of its own, and the first that has none again. */
        public static final long FIRST = Micros.of(LocalDateTime.of(1960, 1, 1, 0, 0));

        public static final long END = Micros.of(LocalDateTime.of(2160, 1, 1, 0, 0));
        private static final DateTimeFormatter HOUR =
                DateTimeFormatter.ofPattern("uuuuMMddHH", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);

        public static ByTime ingestion(Granularity granularity) {
            return new ByTime(Column.PARTITION_TIME.id(), granularity);
        }

        public boolean isIngestion() {
            return columnId == Column.PARTITION_TIME.id();
        }

        /** The start of the partition that this moment is in. */
        public Instant truncate(Instant moment) {
            return granularity.startOf(granularity.spanOf(Micros.of(moment))).toInstant(ZoneOffset.UTC);
        }

        @Override
        public PartitionId partitionOf(long key) {
            return key < FIRST || key >= END ? PartitionId.UNPARTITIONED : new PartitionId(granularity.spanOf(key));
        }

        @Override
        public long firstKey(PartitionId partition) {
            return Micros.of(granularity.startOf(partition.number()));
        }

        @Override
        public long lastKey(PartitionId partition) {
            return Micros.of(granularity.startOf(partition.number() + 1)) - 1;
        }

        private long keyOf(String label) {
            return Micros.of(LocalDateTime.parse(label + "0000010100".substring(granularity.labelLength()), HOUR));
        }
    }

    /** By an INT64 column, in steps of {@code interval} from {@code start} up to, but not including, {@code end}. */
    record ByRange(int columnId, long start, long end, long interval) implements Partitioning {

        public ByRange {
            if (interval <= 0 || end <= start) {
                throw CoppiceException.invalid(
                        "Range partitioning needs a start below its end, and a positive interval");
            }
            // Differences are unsigned, since a range may be wider than the greatest INT64.
            if (Long.compareUnsigned(Long.divideUnsigned(end - start - 1, interval), MAX_PARTITIONS) >= 0) {
                throw CoppiceException.invalid("Range partitioning can have at most " + MAX_PARTITIONS + " ranges");
            }
        }

        @Override
        public PartitionId partitionOf(long key) {
            return key < start || key >= end
                    ? PartitionId.UNPARTITIONED
                    : new PartitionId(Long.divideUnsigned(key - start, interval));
        }

        @Override
        public long firstKey(PartitionId partition) {
            return start + partition.number() * interval;
        }

        @Override
        public long lastKey(PartitionId partition) {
            long first = firstKey(partition);
            return Long.compareUnsigned(end - first, interval) <= 0 ? end - 1 : first + interval - 1;
        }
    }
}
