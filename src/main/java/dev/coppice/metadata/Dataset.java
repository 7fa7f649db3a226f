package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Describes a dataset's own settings, without its contents. The two default expirations reach only tables that are
 * created afterwards.
 */
public record Dataset(
        DatasetId id,
        Instant created,
        Instant modified,
        String location,
        Labelling labelling,
        @Nullable Duration defaultTableExpiration,
        @Nullable Duration defaultPartitionExpiration,
        StorageSettings storage) {

    public static final String DEFAULT_LOCATION = "US";

    /** How long a query's result lasts, and by default any other table of an anonymous dataset. */
    public static final Duration ANONYMOUS_LIFETIME = Duration.ofHours(24);

    public Dataset {
        if (defaultTableExpiration != null && defaultTableExpiration.toHours() < 1) {
            throw CoppiceException.invalid("The default table expiration must be at least one hour");
        }
    }

    /** A dataset that is not in the catalog yet, which stamps its times. */
    public static Dataset of(DatasetId id) {
        return new Dataset(
                id, Instant.EPOCH, Instant.EPOCH, DEFAULT_LOCATION, Labelling.NONE, null, null, StorageSettings.NONE);
    }

    public static Dataset anonymous(DatasetId id) {
        return of(id).withDefaultExpirations(ANONYMOUS_LIFETIME, null);
    }

    /** How long its tables' past is kept. */
    public Duration timeTravelWindow() {
        String hours = storage.get(StorageOption.MAX_TIME_TRAVEL_HOURS);
        return hours.isEmpty() ? Duration.ofDays(7) : Duration.ofHours(Long.parseLong(hours));
    }

    public Dataset withLocation(String changed) {
        return new Dataset(
                id, created, modified, changed, labelling, defaultTableExpiration, defaultPartitionExpiration, storage);
    }

    public Dataset withLabelling(Labelling changed) {
        return new Dataset(
                id, created, modified, location, changed, defaultTableExpiration, defaultPartitionExpiration, storage);
    }

    public Dataset withDefaultExpirations(@Nullable Duration tables, @Nullable Duration partitions) {
        return new Dataset(
                id,
                created,
                modified,
                location,
                labelling,
                Expirations.checked(tables),
                Expirations.checked(partitions),
                storage);
    }

    public Dataset withStorage(StorageSettings changed) {
        return new Dataset(
                id,
                created,
                modified,
                location,
                labelling,
                defaultTableExpiration,
                defaultPartitionExpiration,
                changed);
    }

    public Dataset stamped(Instant now) {
        Instant born = created.equals(Instant.EPOCH) ? now : created;
        return new Dataset(
                id, born, now, location, labelling, defaultTableExpiration, defaultPartitionExpiration, storage);
    }
}
