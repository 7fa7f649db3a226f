package dev.coppice.sample;

import dev.coppice.type.Micros;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Map;
import java.util.stream.Collectors;

/** When the site's questions were asked. Everything else in the sample happens at the same pace. */
final class PostTimes {
    private static final LocalDate FIRST_DAY = LocalDate.of(2008, 7, 31);
    private static final LocalDate END = LocalDate.of(2022, 9, 26);
    private static final double[] THOUSANDS_A_YEAR = {
        58, 341, 689, 1192, 1629, 2034, 2137, 2197, 2201, 2116, 1889, 1767, 1872, 1630, 1269
    };
    private static final double WEEKEND = 0.7;

    /** From midnight UTC. */
    private final Weights hours =
            new Weights(11, 10, 11, 12, 14, 17, 20, 23, 25, 26, 26, 26, 27, 29, 30, 29, 27, 25, 23, 21, 19, 17, 15, 13);

    private final Weights days;

    PostTimes() {
        Map<Integer, Double> years = FIRST_DAY
                .datesUntil(END)
                .collect(Collectors.groupingBy(LocalDate::getYear, Collectors.summingDouble(PostTimes::activity)));
        days = new Weights(FIRST_DAY
                .datesUntil(END)
                .mapToDouble(day -> THOUSANDS_A_YEAR[day.getYear() - FIRST_DAY.getYear()]
                        * activity(day)
                        / years.getOrDefault(day.getYear(), 1.0))
                .toArray());
    }

    private static double activity(LocalDate day) {
        return day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0 ? WEEKEND : 1;
    }

    /** The moment, in microseconds but to the millisecond, by which this fraction of all questions had been asked. */
    long at(double fraction) {
        int day = days.choiceAt(fraction);
        double ofDay = days.within(day, fraction);
        int hour = hours.choiceAt(ofDay);
        long millis = (long) (hours.within(hour, ofDay) * (Micros.PER_HOUR / 1000 - 1));
        return (FIRST_DAY.toEpochDay() + day) * Micros.PER_DAY + hour * Micros.PER_HOUR + millis * 1000;
    }
}
