package dev.coppice.metadata;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.Map;

/** Holds the {@link StorageOption}s that are set on a dataset or a table, in order, each as its type's text. */
public record StorageSettings(Map<StorageOption, String> values) {
    public static final StorageSettings NONE = new StorageSettings(Map.of());

    public StorageSettings {
        values = Maps.immutableEnumMap(Maps.filterValues(values, text -> !text.isEmpty()));
    }

    /** Empty where it is not set. */
    public String get(StorageOption option) {
        return values.getOrDefault(option, "");
    }

    /** Refuses a value that the option cannot have. Empty text clears it. */
    public StorageSettings with(StorageOption option, String text) {
        Map<StorageOption, String> changed = new HashMap<>(values);
        changed.put(option, option.checked(text));
        return new StorageSettings(changed);
    }

    /** The others, with whatever is set here in place of theirs. */
    public StorageSettings over(StorageSettings others) {
        Map<StorageOption, String> merged = new HashMap<>(others.values);
        merged.putAll(values);
        return new StorageSettings(merged);
    }

    /** What a dataset with these hands to a new table. */
    public StorageSettings forNewTable() {
        return new StorageSettings(Map.of(
                StorageOption.DEFAULT_ROUNDING_MODE, get(StorageOption.DEFAULT_ROUNDING_MODE),
                StorageOption.KMS_KEY_NAME, get(StorageOption.DEFAULT_KMS_KEY_NAME)));
    }

    public boolean hasKey() {
        return values.containsKey(StorageOption.KMS_KEY_NAME) || values.containsKey(StorageOption.DEFAULT_KMS_KEY_NAME);
    }
}
