package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Says which way a half goes when a value is cut to its column's scale. The names are BigQuery's. */
public enum Rounding {
    ROUND_HALF_AWAY_FROM_ZERO,
    ROUND_HALF_EVEN;

    /** Null where the text names none. */
    public static @Nullable Rounding parse(String text) {
        if (text.isEmpty() || RequestFields.isUnspecified(text)) {
            return null;
        }
        return Arrays.stream(values())
                .filter(rounding -> rounding.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> CoppiceException.invalid(
                        "Invalid rounding mode: " + text + ". Use ROUND_HALF_AWAY_FROM_ZERO or ROUND_HALF_EVEN."));
    }

    public static RoundingMode modeOf(@Nullable Rounding rounding) {
        return rounding == ROUND_HALF_EVEN ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
    }
}
