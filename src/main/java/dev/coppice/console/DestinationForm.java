package dev.coppice.console;

import com.google.common.base.Strings;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the fields of the fragments {@code destination} and {@code writePreference} into a {@link Destination}. */
public record DestinationForm(
        @Nullable String datasetId,
        @Nullable String table,
        @Nullable WriteMode writeMode) {

    public Destination destination() {
        return Destination.of(DottedNames.table(datasetId, Strings.nullToEmpty(table)), mode());
    }

    public WriteMode mode() {
        return Objects.requireNonNullElse(writeMode, WriteMode.WRITE_EMPTY);
    }
}
