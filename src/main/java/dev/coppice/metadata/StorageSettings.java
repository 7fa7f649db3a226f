package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a dataset's settings for BigQuery's storage bill. Here these are labels only. Each is null where it is not set.
 */
public record StorageSettings(
        @Nullable Long maxTimeTravelHours, @Nullable String billingModel) {
    public static final StorageSettings NONE = new StorageSettings(null, null);

    public StorageSettings {
        if (maxTimeTravelHours != null
                && (maxTimeTravelHours < 48 || maxTimeTravelHours > 168 || maxTimeTravelHours % 24 != 0)) {
            throw CoppiceException.invalid("The time travel window must be a multiple of 24 hours, from 48 to 168");
        }
        billingModel = billingModel == null || billingModel.isEmpty() ? null : billingModel.toUpperCase(Locale.ROOT);
        if (billingModel != null && !Set.of("LOGICAL", "PHYSICAL").contains(billingModel)) {
            throw CoppiceException.invalid("The storage billing model must be LOGICAL or PHYSICAL");
        }
    }
}
