package dev.coppice.pruning.filter;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import java.time.LocalDateTime;
import java.util.Optional;
import java.util.regex.Pattern;

/** A format that writes a time from its year downwards, so that the texts are in the order of the times. */
record OrderedFormat(String elements) implements Inverse {
    private static final Pattern FROM_THE_YEAR_DOWN =
            Pattern.compile("%Y(~%m(~%d(~%H(~%M(~%S)?)?)?)?)?".replace("~", "[-/.:_ T]?"));

    static Optional<OrderedFormat> of(String format) {
        String elements = format.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S");
        return FROM_THE_YEAR_DOWN.matcher(elements).matches()
                ? Optional.of(new OrderedFormat(elements))
                : Optional.empty();
    }

    boolean hasHours() {
        return elements.contains("%H");
    }

    /** DATETIMEs. Years are not padded, so their text is in order only among those with as many digits. */
    @Override
    public RangeSet<Point> above(Point text, boolean orEqual) {
        RangeSet<Point> times = TreeRangeSet.create();
        for (int year = 1; year <= 1000; year *= 10) {
            Keys keys = new Keys(ScalarType.DATETIME, startOf(year), startOf(year * 10) - 1);
            times.addAll(keys.from(time -> Inverse.isAbove(write((LocalDateTime) time), text, orEqual))
                    .subRangeSet(Range.closedOpen(keys.point(keys.first()), keys.point(keys.last() + 1))));
        }
        return times;
    }

    private static long startOf(int year) {
        return Micros.of(LocalDateTime.of(year, 1, 1, 0, 0));
    }

    private String write(LocalDateTime time) {
        return elements.replace("%Y", Integer.toString(time.getYear()))
                .replace("%m", twoDigits(time.getMonthValue()))
                .replace("%d", twoDigits(time.getDayOfMonth()))
                .replace("%H", twoDigits(time.getHour()))
                .replace("%M", twoDigits(time.getMinute()))
                .replace("%S", twoDigits(time.getSecond()));
    }

    private static String twoDigits(int number) {
        return (number < 10 ? "0" : "") + number;
    }
}
