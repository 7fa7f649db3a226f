package dev.coppice.model;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a table's owner can set without touching its rows. */
public record TableOptions(
        Labelling labelling,
        @Nullable Instant expiration,
        @Nullable Duration partitionExpiration,
        boolean requirePartitionFilter) {

    public static final TableOptions NONE = new TableOptions(Labelling.NONE, null, null, false);

    public TableOptions withLabelling(Labelling changed) {
        return new TableOptions(changed, expiration, partitionExpiration, requirePartitionFilter);
    }

    public TableOptions withExpiration(@Nullable Instant moment) {
        return new TableOptions(labelling, moment, partitionExpiration, requirePartitionFilter);
    }

    public TableOptions withPartitionExpiration(@Nullable Duration age) {
        return new TableOptions(labelling, expiration, age, requirePartitionFilter);
    }

    public TableOptions withRequirePartitionFilter(boolean required) {
        return new TableOptions(labelling, expiration, partitionExpiration, required);
    }
}
