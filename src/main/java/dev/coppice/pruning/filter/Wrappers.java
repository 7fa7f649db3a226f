package dev.coppice.pruning.filter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import dev.coppice.metadata.Layout;
import dev.coppice.sql.function.EpochUnit;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Call;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.LongBinaryOperator;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;

/** The functions and casts that a filter may put around a column and still be decided from the column's bounds. */
final class Wrappers {

    private Wrappers() {}

    static Optional<Wrapper> of(Expr expression) {
        if (expression instanceof Expr.Cast cast) {
            return cast.operand().type() == ScalarType.INT64 ? widening(cast) : TimeWrappers.of(cast);
        }
        return expression instanceof Call call
                ? Functions.transformOf(call).flatMap(transform -> of(transform, call))
                : Optional.empty();
    }

    private static Optional<Wrapper> of(Transform transform, Call call) {
        if (transform == Transform.REPLACE_NULL) {
            return defaulting(call);
        }
        if (call.arguments().stream().anyMatch(argument -> Layout.canPartitionByTime(argument.type()))) {
            return TimeWrappers.of(transform, call);
        }
        if (call.safe() || !hasConstantsAfterFirst(call)) {
            return Optional.empty();
        }
        return switch (transform) {
            case FROM_EPOCH -> sinceEpoch(call, epochMicros(call));
            case ADD -> arithmetic(call, by -> true, LongMath::saturatedAdd);
            case SUBTRACT -> arithmetic(call, by -> true, LongMath::saturatedSubtract);
            case MULTIPLY -> arithmetic(call, by -> by > 0, LongMath::saturatedMultiply);
            case DIVIDE_WHOLE -> arithmetic(call, by -> by > 0, (value, by) -> value / by);
            case PREFIX -> leftPart(call);
            case SUBSTRING ->
                call.arguments().size() == 3 && constant(call, 1).equals(1L) ? leftPart(call) : Optional.empty();
            default -> Optional.empty();
        };
    }

    static long epochMicros(Call call) {
        return Functions.get(call.function())
                .property(EpochUnit.class)
                .orElseThrow()
                .micros();
    }

    static boolean hasConstantsAfterFirst(Call call) {
        return call.arguments().stream()
                .skip(1)
                .allMatch(argument -> argument instanceof Literal literal && literal.value() != null);
    }

    static Object constant(Call call, int index) {
        return requireNonNull(((Literal) call.argument(index)).value());
    }

    private static Optional<Wrapper> widening(Expr.Cast cast) {
        if (cast.type() == ScalarType.FLOAT64) {
            return ofInteger(cast.operand(), value -> (double) value);
        }
        boolean decimal = cast.type() == ScalarType.NUMERIC || cast.type() == ScalarType.BIGNUMERIC;
        return decimal ? ofInteger(cast.operand(), BigDecimal::valueOf) : Optional.empty();
    }

    /** A result that overflows is an error, so it may count as any value. */
    private static Optional<Wrapper> arithmetic(Call call, LongPredicate rises, LongBinaryOperator operation) {
        Expr argument = call.argument(0);
        return argument.type() == ScalarType.INT64 && constant(call, 1) instanceof Long by && rises.test(by)
                ? ofInteger(argument, value -> operation.applyAsLong(value, by))
                : Optional.empty();
    }

    private static Optional<Wrapper> sinceEpoch(Call call, long micros) {
        return ofInteger(call.argument(0), count -> Micros.toInstant(LongMath.saturatedMultiply(count, micros)));
    }

    private static Optional<Wrapper> ofInteger(Expr argument, LongFunction<Object> function) {
        Inverse inverse = Inverse.ofRising(ScalarType.INT64, value -> function.apply((Long) value));
        return Optional.of(Wrapper.of(argument, inverse, Wrapping.OTHER));
    }

    private static Optional<Wrapper> leftPart(Call call) {
        int count = call.arguments().size();
        if (call.type() != ScalarType.STRING || (Long) constant(call, count - 1) < 0) {
            return Optional.empty();
        }
        long length = (Long) constant(call, count - 1);
        Inverse inverse = (result, orEqual) -> {
            String text = (String) result.value();
            int symbols = text.codePointCount(0, text.length());
            if (symbols < length || (symbols == length && orEqual)) {
                return ImmutableRangeSet.of(Range.downTo(result, orEqual ? BoundType.CLOSED : BoundType.OPEN));
            }
            return TextPattern.successor(ScalarType.STRING, text.substring(0, text.offsetByCodePoints(0, (int) length)))
                    .map(next -> ImmutableRangeSet.of(Range.atLeast(next)))
                    .orElse(ImmutableRangeSet.of());
        };
        return Optional.of(Wrapper.of(call.argument(0), inverse, Wrapping.OTHER));
    }

    private static Optional<Wrapper> defaulting(Call call) {
        if (call.arguments().size() != 2 || !hasConstantsAfterFirst(call)) {
            return Optional.empty();
        }
        Object otherwise = constant(call, 1);
        return Optional.of(new Wrapper(
                call.argument(0), results -> results.withNull(results.contains(otherwise)), Wrapping.OTHER));
    }
}
