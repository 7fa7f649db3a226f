package dev.coppice.pruning.filter;

import dev.coppice.sql.plan.Expr;
import dev.coppice.type.ScalarType;
import java.util.function.UnaryOperator;

/**
 * A function of one varying argument, and how to undo it.
 *
 * @param inverse gives the arguments for which the function has one of some results
 */
record Wrapper(Expr argument, UnaryOperator<Domain> inverse, Wrapping wrapping) {

    /** A function that gives NULL exactly for NULL. */
    static Wrapper of(Expr argument, Inverse inverse, Wrapping wrapping) {
        ScalarType type = (ScalarType) argument.type();
        return new Wrapper(
                argument,
                results ->
                        Domain.of(type, inverse.argumentsOf(results.ranges())).withNull(results.hasNull()),
                wrapping);
    }

    /** The same function, giving NULL where its result would be out of its type's range. */
    Wrapper safe() {
        return new Wrapper(
                argument,
                results -> results.hasNull() ? inRange(results.complement()).complement() : inRange(results),
                wrapping);
    }

    private Domain inRange(Domain results) {
        return inverse.apply(Domain.of(
                results.type(),
                results.ranges().subRangeSet(Keys.of(results.type()).all())));
    }
}
