package dev.coppice.catalog.repository;

import com.google.common.primitives.Longs;
import dev.coppice.catalog.store.Documents;
import dev.coppice.catalog.store.Inserts;
import dev.coppice.common.id.DatasetId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Labelling;
import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.StorageSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

@Table("DATASET")
record DatasetRow(
        @Id DatasetId id,
        Instant created,
        Instant modified,
        String location,
        String friendlyName,
        String description,
        String labels,
        @Nullable String defaultTableExpiration,
        @Nullable String defaultPartitionExpiration,
        @Nullable Long maxTimeTravelHours,
        @Nullable String billingModel,
        @Nullable String defaultRoundingMode,
        @Nullable String defaultKmsKeyName) {
    interface Repository extends ListCrudRepository<DatasetRow, DatasetId>, Inserts<DatasetRow> {}

    static DatasetRow of(Dataset dataset) {
        Labelling labelling = dataset.labelling();
        StorageSettings storage = dataset.storage();
        return new DatasetRow(
                dataset.id(),
                dataset.created(),
                dataset.modified(),
                dataset.location(),
                labelling.friendlyName(),
                labelling.description(),
                Documents.write(labelling.labels()),
                text(dataset.defaultTableExpiration()),
                text(dataset.defaultPartitionExpiration()),
                Longs.tryParse(storage.get(StorageOption.MAX_TIME_TRAVEL_HOURS)),
                storage.values().get(StorageOption.STORAGE_BILLING_MODEL),
                storage.values().get(StorageOption.DEFAULT_ROUNDING_MODE),
                storage.values().get(StorageOption.DEFAULT_KMS_KEY_NAME));
    }

    Dataset toDataset() {
        return new Dataset(
                id,
                created,
                modified,
                location,
                new Labelling(friendlyName, description, Documents.readMap(labels, String.class, String.class)),
                duration(defaultTableExpiration),
                duration(defaultPartitionExpiration),
                new StorageSettings(Map.of(
                        StorageOption.MAX_TIME_TRAVEL_HOURS,
                        Objects.toString(maxTimeTravelHours, ""),
                        StorageOption.STORAGE_BILLING_MODEL,
                        Objects.toString(billingModel, ""),
                        StorageOption.DEFAULT_ROUNDING_MODE,
                        Objects.toString(defaultRoundingMode, ""),
                        StorageOption.DEFAULT_KMS_KEY_NAME,
                        Objects.toString(defaultKmsKeyName, ""))));
    }

    private static @Nullable String text(@Nullable Duration duration) {
        return duration == null ? null : duration.toString();
    }

    private static @Nullable Duration duration(@Nullable String text) {
        return text == null ? null : Duration.parse(text);
    }
}
