package dev.coppice.metadata;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers what a table's owner can set without touching its rows. */
public record TableOptions(
        Labelling labelling,
        @Nullable Instant expiration,
        @Nullable Duration partitionExpiration,
        boolean requirePartitionFilter,
        List<KeyConstraint> keys,
        StorageSettings storage) {

    public static final TableOptions NONE =
            new TableOptions(Labelling.NONE, null, null, false, List.of(), StorageSettings.NONE);

    public TableOptions {
        // Formats before 4 stored none.
        storage = Objects.requireNonNullElse(storage, StorageSettings.NONE);
        // Earlier releases stored any moment, even one that could not be shown.
        if (expiration != null && expiration.isAfter(Expirations.LATEST)) {
            expiration = Expirations.LATEST;
        }
    }

    public TableOptions withLabelling(Labelling changed) {
        return new TableOptions(changed, expiration, partitionExpiration, requirePartitionFilter, keys, storage);
    }

    public TableOptions withExpiration(@Nullable Instant moment) {
        return new TableOptions(
                labelling, Expirations.checked(moment), partitionExpiration, requirePartitionFilter, keys, storage);
    }

    public TableOptions withPartitionExpiration(@Nullable Duration age) {
        return new TableOptions(labelling, expiration, Expirations.checked(age), requirePartitionFilter, keys, storage);
    }

    public TableOptions withRequirePartitionFilter(boolean required) {
        return new TableOptions(labelling, expiration, partitionExpiration, required, keys, storage);
    }

    /** The others, with whatever is set here in place of theirs. */
    public TableOptions over(TableOptions others) {
        Labelling old = others.labelling;
        Map<String, String> labels = new HashMap<>(old.labels());
        labels.putAll(labelling.labels());
        return new TableOptions(
                new Labelling(
                        (labelling.friendlyName().isEmpty() ? old : labelling).friendlyName(),
                        (labelling.description().isEmpty() ? old : labelling).description(),
                        labels),
                expiration == null ? others.expiration : expiration,
                partitionExpiration == null ? others.partitionExpiration : partitionExpiration,
                requirePartitionFilter || others.requirePartitionFilter,
                keys.isEmpty() ? others.keys : keys,
                storage.over(others.storage));
    }

    public TableOptions withKeys(List<KeyConstraint> changed) {
        return new TableOptions(
                labelling, expiration, partitionExpiration, requirePartitionFilter, List.copyOf(changed), storage);
    }

    public TableOptions withStorage(StorageSettings changed) {
        return new TableOptions(labelling, expiration, partitionExpiration, requirePartitionFilter, keys, changed);
    }
}
