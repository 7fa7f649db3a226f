package dev.coppice.sql.function.calendar;

import com.google.common.math.LongMath;
import dev.coppice.common.CoppiceException;
import dev.coppice.type.DatePart;
import dev.coppice.type.Interval;
import dev.coppice.type.IntervalText;
import dev.coppice.type.Micros;
import java.time.LocalDateTime;

/** Arithmetic on intervals. Where one part spills into another, a month is 30 days and a day is 24 hours. */
final class Intervals {
    private static final long DAYS_PER_MONTH = 30;
    private static final long MOST_MONTHS = 120_000;
    private static final long MOST_DAYS = 3_660_000;

    private Intervals() {}

    /** The largest count of a part that an interval holds: ten thousand years. */
    static long mostOf(DatePart part) {
        if (CivilTimes.months(part) > 0) {
            return MOST_MONTHS / CivilTimes.months(part);
        }
        return part == DatePart.WEEK ? MOST_DAYS / 7 : MOST_DAYS * Micros.PER_DAY / CivilTimes.micros(part);
    }

    static Interval of(long count, DatePart part) {
        Interval one = CivilTimes.months(part) > 0
                ? new Interval(CivilTimes.months(part), 0, 0)
                : switch (part) {
                    case WEEK -> new Interval(0, 7, 0);
                    case DAY -> new Interval(0, 1, 0);
                    default -> new Interval(0, 0, CivilTimes.micros(part));
                };
        return multiply(one, count);
    }

    static long extract(Interval interval, DatePart part) {
        long micros = interval.micros();
        return switch (part) {
            case YEAR -> interval.months() / 12;
            case MONTH -> interval.months() % 12;
            case DAY -> interval.days();
            case HOUR -> micros / Micros.PER_HOUR;
            case MINUTE -> micros % Micros.PER_HOUR / Micros.PER_MINUTE;
            case SECOND -> micros % Micros.PER_MINUTE / Micros.PER_SECOND;
            default -> micros % Micros.PER_SECOND / CivilTimes.micros(part);
        };
    }

    /** The time from one to the other, all of it in microseconds. */
    static Interval between(LocalDateTime later, LocalDateTime earlier) {
        return new Interval(0, 0, Micros.of(later) - Micros.of(earlier));
    }

    static Interval add(Interval left, Interval right) {
        return IntervalText.checked(
                (long) left.months() + right.months(),
                (long) left.days() + right.days(),
                left.micros() + right.micros());
    }

    static Interval multiply(Interval interval, long factor) {
        return IntervalText.checked(
                LongMath.saturatedMultiply(interval.months(), factor),
                LongMath.saturatedMultiply(interval.days(), factor),
                LongMath.saturatedMultiply(interval.micros(), factor));
    }

    static Interval divide(Interval interval, long divisor) {
        if (divisor == 0) {
            throw CoppiceException.invalidQuery("Interval division by zero");
        }
        long days = interval.days() + interval.months() % divisor * DAYS_PER_MONTH;
        long micros = interval.micros() + days % divisor * Micros.PER_DAY;
        return IntervalText.checked(interval.months() / divisor, days / divisor, micros / divisor);
    }

    static Interval justifyDays(Interval interval) {
        long days = interval.months() * DAYS_PER_MONTH + interval.days();
        return IntervalText.checked(days / DAYS_PER_MONTH, days % DAYS_PER_MONTH, interval.micros());
    }

    static Interval justifyHours(Interval interval) {
        long micros = interval.days() * Micros.PER_DAY + interval.micros();
        return IntervalText.checked(interval.months(), micros / Micros.PER_DAY, micros % Micros.PER_DAY);
    }

    static Interval justify(Interval interval) {
        long micros = interval.nominalMicros().longValueExact();
        long days = micros / Micros.PER_DAY;
        return IntervalText.checked(days / DAYS_PER_MONTH, days % DAYS_PER_MONTH, micros % Micros.PER_DAY);
    }
}
