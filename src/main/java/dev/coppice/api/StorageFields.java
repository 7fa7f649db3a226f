package dev.coppice.api;

import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.StorageSettings;
import java.util.List;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The storage options of datasets, tables and jobs' destinations on the wire. */
final class StorageFields {
    private StorageFields() {}

    /** As a whole resource states them. Those that only SQL has stay as they are. */
    static StorageSettings read(JsonNode resource, List<StorageOption> options, StorageSettings base) {
        StorageSettings settings = base;
        for (StorageOption option : options) {
            if (!option.field().isEmpty()) {
                settings = settings.with(option, resource.at(option.field()).asString(""));
            }
        }
        return settings;
    }

    static StorageSettings ofDestination(JsonNode configuration) {
        return StorageSettings.NONE.with(
                StorageOption.KMS_KEY_NAME,
                configuration
                        .at("/destinationEncryptionConfiguration/kmsKeyName")
                        .asString(""));
    }

    static void write(StorageSettings settings, ObjectNode resource) {
        settings.values().forEach((option, text) -> {
            if (!option.field().isEmpty()) {
                JsonPointer field = JsonPointer.compile(option.field());
                resource.withObject(field.head()).put(field.last().getMatchingProperty(), text);
            }
        });
    }
}
