package dev.coppice.console.resource;

import dev.coppice.common.CoppiceException;
import dev.coppice.console.Formats;
import dev.coppice.metadata.Expirations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Ties one control of Edit details to what it shows and changes in a table or a dataset.
 *
 * @param name the control's
 * @param words what a sentence calls it
 */
record Detail<R>(String name, String words, Function<R, String> read, BiFunction<R, String, R> write) {

    /** Reads what {@link Formats#days} writes. */
    static @Nullable Duration days(String text) {
        try {
            return text.isBlank() ? null : Expirations.ofDays(new BigDecimal(text.strip()).doubleValue());
        } catch (NumberFormatException e) {
            throw CoppiceException.invalid("\"" + text + "\" is not a number of days.");
        }
    }
}
