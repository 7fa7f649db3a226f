package dev.coppice.type;

import java.io.Serializable;
import java.util.Optional;

/**
 * Type limits are a parameterized type's parameters: the length of STRING(10), or the precision and scale of NUMERIC(5,
 * 2).
 */
public record TypeLimits(int size, int scale) implements Serializable {
    /** Says why a NUMERIC or a BIGNUMERIC cannot have this precision and scale, if it cannot. */
    public Optional<String> faultAs(ScalarType decimal) {
        if (scale > Decimals.scale(decimal)) {
            return Optional.of("In " + decimal + "(P, S), S must be between 0 and " + Decimals.scale(decimal));
        }
        int least = Math.max(1, scale);
        int most = (decimal == ScalarType.NUMERIC ? 29 : 38) + scale;
        return size >= least && size <= most
                ? Optional.empty()
                : Optional.of("In " + decimal + (scale == 0 ? "(P)" : "(P, " + scale + ")") + ", P must be between "
                        + least + " and " + most);
    }
}
