package dev.coppice.pruning.filter;

import static dev.coppice.pruning.filter.Wrappers.constant;

import dev.coppice.metadata.Layout;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.function.calendar.CivilTimes;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Call;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.DatePart;
import dev.coppice.type.Interval;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.TimeZones;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The functions of a DATE, DATETIME or TIMESTAMP that keep its order. */
final class TimeWrappers {
    /** Keeps sums inside Java's calendar, far beyond SQL's. */
    private static final long MAX_STEPS = 100_000_000;

    private static final Set<String> BILLED_FORMATS = Set.of("%F", "%Y-%m-%d", "%Y%m%d");

    private TimeWrappers() {}

    static Optional<Wrapper> of(Expr.Cast cast) {
        Expr time = cast.operand();
        if (!(time.type() instanceof ScalarType type) || !Layout.canPartitionByTime(type)) {
            return Optional.empty();
        }
        if (cast.type() == ScalarType.STRING) {
            return Optional.of(
                    Wrapper.of(time, Inverse.ofRising(type, value -> ValueText.format(type, value)), Wrapping.OTHER));
        }
        return convert(time, ZoneOffset.UTC, cast.type());
    }

    static Optional<Wrapper> of(Transform transform, Call call) {
        if (transform == Transform.COUNT_PARTS) {
            return difference(call);
        }
        if (transform == Transform.FORMAT_TIME) {
            return format(call);
        }
        if (!Wrappers.hasConstantsAfterFirst(call)
                || !Layout.canPartitionByTime(call.argument(0).type())) {
            return Optional.empty();
        }
        Optional<Wrapper> wrapper = switch (transform) {
            case CONVERT_TIME -> zone(call, 1).flatMap(zone -> convert(call.argument(0), zone, call.type()));
            case EXTRACT_PART -> zone(call, 2).flatMap(zone -> extract(call, zone));
            case TRUNCATE_TO_PART -> zone(call, 2).flatMap(zone -> truncate(call, zone));
            case ADD_PARTS -> shift(call, 1, Wrapping.CALENDAR);
            case SUBTRACT_PARTS -> shift(call, -1, Wrapping.CALENDAR);
            case ADD -> shift(call, 1, Wrapping.OTHER);
            case SUBTRACT -> shift(call, -1, Wrapping.OTHER);
            case TO_EPOCH -> sinceEpoch(call, Wrappers.epochMicros(call));
            default -> Optional.empty();
        };
        return call.safe() && Layout.canPartitionByTime(call.type()) ? wrapper.map(Wrapper::safe) : wrapper;
    }

    private static Optional<Wrapper> convert(Expr time, ZoneId zone, Type result) {
        if (!Layout.canPartitionByTime(result) || (time.type() != ScalarType.TIMESTAMP && !isUtc(zone))) {
            return Optional.empty();
        }
        Wrapping wrapping = result == ScalarType.DATE ? Wrapping.CALENDAR : Wrapping.OTHER;
        return rising(time, zone, wrapping, civil -> CivilTime.as(result, civil));
    }

    private static Optional<Wrapper> extract(Call call, ZoneId zone) {
        return switch (part(call, 1)) {
            case DATE, DATETIME -> convert(call.argument(0), zone, call.type());
            case YEAR -> rising(call.argument(0), zone, Wrapping.CALENDAR, civil -> (long) civil.getYear());
            default -> Optional.empty();
        };
    }

    private static Optional<Wrapper> truncate(Call call, ZoneId zone) {
        DatePart part = part(call, 1);
        if (isUtc(zone)) {
            return rising(
                    call.argument(0),
                    zone,
                    Wrapping.CALENDAR,
                    civil -> CivilTime.as(call.type(), CivilTimes.truncate(civil, part)));
        }
        // Below a day, the result depends on the offset in force, which the clocks do not show.
        return CivilTime.unit(part).isTimeBased()
                ? Optional.empty()
                : rising(
                        call.argument(0),
                        zone,
                        Wrapping.CALENDAR,
                        civil -> CivilTimes.truncate(civil, part).atZone(zone).toInstant());
    }

    /** Adding months keeps the order of dates only: January 30 at noon and 31 at dawn both reach February 28. */
    private static Optional<Wrapper> shift(Call call, int sign, Wrapping wrapping) {
        Expr time = call.argument(0);
        Object amount = constant(call, 1);
        if (amount instanceof Interval interval && (interval.months() == 0 || time.type() == ScalarType.DATE)) {
            return rising(
                    time,
                    ZoneOffset.UTC,
                    wrapping,
                    civil -> CivilTime.as(
                            call.type(),
                            civil.plusMonths((long) sign * interval.months())
                                    .plusDays((long) sign * interval.days())
                                    .plus(sign * interval.micros(), ChronoUnit.MICROS)));
        }
        if (!(amount instanceof Long steps) || steps > MAX_STEPS || steps < -MAX_STEPS) {
            return Optional.empty();
        }
        DatePart part = call.arguments().size() > 2 ? part(call, 2) : DatePart.DAY;
        return part.compareTo(DatePart.MONTH) >= 0 && time.type() != ScalarType.DATE
                ? Optional.empty()
                : rising(
                        time,
                        ZoneOffset.UTC,
                        wrapping,
                        civil -> CivilTime.as(call.type(), CivilTimes.plus(civil, sign * steps, part)));
    }

    /** TIMESTAMPs differ by whole units, and the others by the boundaries between them. */
    private static Optional<Wrapper> difference(Call call) {
        boolean falling = call.argument(0) instanceof Literal;
        Expr time = call.argument(falling ? 1 : 0);
        if (!(call.argument(falling ? 0 : 1) instanceof Literal other) || other.value() == null) {
            return Optional.empty();
        }
        DatePart part = part(call, 2);
        ScalarType type = (ScalarType) time.type();
        Function<Object, LocalDateTime> counted = value ->
                type == ScalarType.TIMESTAMP ? CivilTimes.of(value) : CivilTimes.truncate(CivilTimes.of(value), part);
        LocalDateTime origin = counted.apply(other.value());
        UnaryOperator<Object> distance =
                value -> (falling ? -1 : 1) * CivilTime.unit(part).between(origin, counted.apply(value));
        Inverse inverse = falling ? Inverse.ofFalling(type, distance) : Inverse.ofRising(type, distance);
        return Optional.of(Wrapper.of(time, inverse, Wrapping.CALENDAR));
    }

    private static Optional<Wrapper> sinceEpoch(Call call, long micros) {
        return rising(
                call.argument(0), ZoneOffset.UTC, Wrapping.OTHER, civil -> Math.floorDiv(Micros.of(civil), micros));
    }

    private static Optional<Wrapper> format(Call call) {
        if (!(call.argument(0) instanceof Literal literal) || !(literal.value() instanceof String format)) {
            return Optional.empty();
        }
        Expr time = call.argument(1);
        boolean billed = time.type() == ScalarType.TIMESTAMP && BILLED_FORMATS.contains(format);
        return OrderedFormat.of(format)
                .filter(ordered -> Layout.canPartitionByTime(time.type()))
                .filter(ordered -> time.type() != ScalarType.DATE || !ordered.hasHours())
                .flatMap(ordered -> zone(call, 2)
                        .map(zone -> Wrapper.of(
                                time,
                                inverse(time, zone, civil -> civil).inside(ordered),
                                billed ? Wrapping.CALENDAR : Wrapping.OTHER)));
    }

    private static Optional<Wrapper> rising(
            Expr time, ZoneId zone, Wrapping wrapping, Function<LocalDateTime, Object> function) {
        return Optional.of(Wrapper.of(time, inverse(time, zone, function), wrapping));
    }

    private static Inverse inverse(Expr time, ZoneId zone, Function<LocalDateTime, Object> function) {
        UnaryOperator<Object> ofValue = value -> function.apply(CivilTimes.of(value));
        return isUtc(zone)
                ? Inverse.ofRising((ScalarType) time.type(), ofValue)
                : CivilTime.clocksOf(zone).inside(Inverse.ofRising(ScalarType.DATETIME, ofValue));
    }

    /** The zone that an argument names, or UTC for want of the argument. A bad one is the engine's to report. */
    private static Optional<ZoneId> zone(Call call, int index) {
        if (call.arguments().size() <= index) {
            return Optional.of(ZoneOffset.UTC);
        }
        return call.argument(index) instanceof Literal literal && literal.value() instanceof String name
                ? TimeZones.find(name)
                : Optional.empty();
    }

    private static boolean isUtc(ZoneId zone) {
        return zone.normalized().equals(ZoneOffset.UTC);
    }

    private static DatePart part(Call call, int index) {
        return DatePart.valueOf((String) constant(call, index));
    }
}
