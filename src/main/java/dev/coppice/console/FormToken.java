package dev.coppice.console;

import dev.coppice.job.Jobs;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells a form that is sent again, as after a lost answer, from a new one with the same values.
 *
 * @param formToken as the fragment of that name sends it
 */
public record FormToken(@Nullable String formToken) {

    /** For {@link Jobs#once}. The values are those that decide what the job does. */
    public String idempotencyKey(Object values) {
        return Objects.requireNonNullElseGet(formToken, UUID::randomUUID) + " " + values;
    }
}
