package dev.coppice.console.resource;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.ResourceId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Tells the table or the dataset that a dialog was opened for from a later one of the same name.
 *
 * @param created in milliseconds, as the fragment {@code opened} sends it
 */
record Opened(@Nullable Long created) {

    void check(ResourceId id, Instant current) {
        if (created != null && created != current.toEpochMilli()) {
            throw new CoppiceException(
                    Reason.CONDITION_NOT_MET,
                    id.describe() + " was replaced since this dialog opened, so nothing was changed. "
                            + "Open the dialog again to see the new one.");
        }
    }
}
