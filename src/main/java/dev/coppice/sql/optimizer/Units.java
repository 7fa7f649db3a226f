package dev.coppice.sql.optimizer;

import com.google.common.math.LongMath;
import dev.coppice.sql.function.library.FloatFormulas;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.function.library.UnitFunctions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A NUMERIC as a whole number of its last decimal place, such as a price in cents. Each operation gives exactly what
 * NUMERIC's does, so long as the result {@link #fits}.
 *
 * @param count an INT64
 * @param magnitude at least that of the count, and infinite if that or any step towards it may be too large
 * @param savesWork whether it takes less time than the NUMERIC would, even if it must be made one again
 */
record Units(Expr count, int places, double magnitude, boolean savesWork) {
    private static final int MOST_PLACES = Decimals.scale(ScalarType.NUMERIC);

    /** It has the 18 digits of a 64-bit decimal. */
    private static final double LARGEST = 9e17;

    Units {
        magnitude = magnitude <= LARGEST ? magnitude : Magnitudes.UNKNOWN;
    }

    /** A NUMERIC whose values have at most so many places, and at most this magnitude. */
    static Units of(Expr numeric, int places, double magnitude) {
        double count = Math.ceil(magnitude * Math.pow(10, places));
        return new Units(
                UnitFunctions.count(numeric, places),
                places,
                count <= UnitFunctions.MOST_COUNTED ? count : Magnitudes.UNKNOWN,
                false);
    }

    static Units of(@Nullable BigDecimal constant) {
        if (constant == null) {
            return new Units(Expr.Literal.nullOf(ScalarType.INT64), 0, 0, false);
        }
        int places = Math.max(0, constant.stripTrailingZeros().scale());
        BigDecimal count = constant.movePointRight(places);
        return new Units(Expr.Literal.of(count.longValue()), places, count.abs().doubleValue(), false);
    }

    /**
     * What a function of integers makes of operands that are counted in the same place.
     *
     * @param bound gives its magnitude from those of two operands
     */
    static Units combine(List<Units> operands, Function<List<Expr>, Expr> function, DoubleBinaryOperator bound) {
        int places = operands.stream().mapToInt(Units::places).max().orElseThrow();
        List<Units> alike = operands.stream().map(each -> each.in(places)).toList();
        return new Units(
                function.apply(alike.stream().map(Units::count).toList()),
                places,
                alike.stream().mapToDouble(Units::magnitude).reduce(0, bound),
                operands.stream().anyMatch(Units::savesWork));
    }

    /** The same values, once a column holds them as NUMERICs. */
    Units readFrom(PlanColumn column) {
        return of(column, places, magnitude / Math.pow(10, places));
    }

    boolean fits() {
        return magnitude <= LARGEST;
    }

    boolean isNonZeroConstant() {
        return count instanceof Expr.Literal && magnitude > 0;
    }

    Units savingWork() {
        return new Units(count, places, magnitude, true);
    }

    /** Empty unless the count is exact as a float, so that only the division rounds. */
    Optional<Expr> asFloat() {
        Expr unit = new Expr.Literal(ScalarType.FLOAT64, Math.pow(10, places));
        return magnitude < 0x1p52
                ? Optional.of(FloatFormulas.modest(
                        Functions.call(Operator.DIVIDE.function(), Expr.Cast.to(ScalarType.FLOAT64, count), unit)))
                : Optional.empty();
    }

    Units times(Units other) {
        return new Units(product(count, other.count), places + other.places, magnitude * other.magnitude, true)
                .rounded(MOST_PLACES, RoundingMode.HALF_UP);
    }

    /** @param safe whether a zero gives NULL */
    Units dividedBy(Units other, boolean safe) {
        long one = LongMath.pow(10, MOST_PLACES + other.places);
        if (other.count instanceof Expr.Literal literal
                && literal.value() instanceof Long whole
                && whole != 0
                && one % whole == 0) {
            // A percentage needs only two places more.
            return times(of(BigDecimal.valueOf(one / whole, MOST_PLACES)));
        }
        Units dividend = in(MOST_PLACES + other.places);
        Expr divisor = safe ? Functions.call("NULLIF", other.count, Expr.Literal.of(0)) : other.count;
        double least = other.count instanceof Expr.Literal ? Math.max(1, other.magnitude) : 1;
        return new Units(
                UnitFunctions.quotient(dividend.count, dividend.places, divisor, RoundingMode.HALF_UP),
                MOST_PLACES,
                dividend.magnitude / least + 1,
                true);
    }

    Units rounded(int fewer, RoundingMode mode) {
        if (fewer >= places) {
            return savingWork();
        }
        long unit = LongMath.pow(10, places - fewer);
        return new Units(
                UnitFunctions.quotient(count, places, Expr.Literal.of(unit), mode), fewer, magnitude / unit + 1, true);
    }

    private Units in(int more) {
        long factor = LongMath.pow(10, more - places);
        return factor == 1
                ? this
                : new Units(product(count, Expr.Literal.of(factor)), more, magnitude * factor, savesWork);
    }

    private static Expr product(Expr left, Expr right) {
        return new Expr.Call(Operator.MULTIPLY.function(), List.of(left, right), ScalarType.INT64);
    }
}
