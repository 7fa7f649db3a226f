package dev.coppice.sql.function.calendar;

import com.google.common.base.Strings;
import dev.coppice.common.CoppiceException;
import dev.coppice.type.TimeZones;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a text's fields, one format element after another. */
final class TimeReader {
    private static final Pattern OFFSET = Pattern.compile("[Zz]|([+-])(\\d\\d?)(?::?(\\d\\d))?");
    private static final Pattern OFFSET_HOURS = Pattern.compile("([+ -]?)(\\d\\d?)");
    private static final Pattern EPOCH_SECOND = Pattern.compile("-?\\d{1,12}");
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final Pattern WORD = Pattern.compile("\\S+");

    private final String text;
    private final TimeFields fields;
    private int place;

    private TimeReader(String text, TimeFields fields) {
        this.text = text;
        this.fields = fields;
    }

    /** White space at either end is ignored, and any in the format stands for any amount. */
    static void read(List<FormatElement> format, String text, TimeFields into) {
        TimeReader reader = new TimeReader(text, into);
        reader.skipSpace();
        for (int i = 0; i < format.size(); i++) {
            boolean crowded = i + 1 < format.size() && format.get(i + 1).field() != TimeField.LITERAL;
            reader.read(format.get(i), crowded);
        }
        reader.skipSpace();
        if (reader.place < text.length()) {
            throw reader.failure();
        }
    }

    private void read(FormatElement element, boolean crowded) {
        TimeField field = element.field();
        switch (field) {
            case LITERAL -> literal(element.sample());
            case MONTH_NAME -> fields.set(TimeField.MONTH, name(Month.values()));
            case WEEKDAY_NAME -> fields.set(TimeField.WEEKDAY, name(DayOfWeek.values()));
            case MERIDIEM -> meridiem(element.sample().contains(".") ? ".M." : "M");
            case FRACTION -> fraction(element.width());
            case POINT_AND_FRACTION -> {
                if (take(".")) {
                    fraction(element.width());
                }
            }
            case EPOCH_SECOND ->
                fields.set(field, Long.parseLong(match(EPOCH_SECOND).group()));
            case OFFSET -> offset(match(OFFSET));
            case OFFSET_HOURS -> offset(match(OFFSET_HOURS));
            case ZONE -> fields.setZone(TimeZones.parse(match(WORD).group()));
            case YEAR_ENDING -> fields.setYearEnding(number(element, element.width()), element.width());
            // The year 10000 exists west of Greenwich, but a fifth digit may belong to the next element.
            case YEAR, ISO_YEAR ->
                fields.set(field, number(element, crowded || element.source().equals("%E4Y") ? 4 : 5));
            default -> fields.set(field, number(element, field.digits));
        }
    }

    private void literal(String expected) {
        if (expected.isBlank()) {
            skipSpace();
        } else if (text.startsWith(expected, place)) {
            place += expected.length();
        } else if (place == text.length()) {
            throw failure();
        } else {
            throw CoppiceException.invalidQuery("Mismatch between format character '" + expected
                    + "' and string character '" + Character.toString(text.codePointAt(place)) + "'");
        }
    }

    private int number(FormatElement element, int mostDigits) {
        if (element.sample().equals(" ")) {
            skipSpace();
        }
        int start = place;
        int value = 0;
        while (place - start < mostDigits
                && place < text.length()
                && text.charAt(place) >= '0'
                && text.charAt(place) <= '9') {
            value = value * 10 + text.charAt(place++) - '0';
        }
        int fewestDigits = element.source().equals("%E4Y") ? 4 : 1;
        if (place - start < fewestDigits || value < element.field().least || value > element.field().most) {
            throw failure();
        }
        return value;
    }

    /** The number, from 1, of a name in full or in three letters. */
    private int name(Enum<?>[] names) {
        for (int i = 0; i < names.length; i++) {
            if (take(names[i].name()) || take(names[i].name().substring(0, 3))) {
                return i + 1;
            }
        }
        throw failure();
    }

    private void meridiem(String ending) {
        boolean afternoon = take("P" + ending);
        if (!afternoon && !take("A" + ending)) {
            throw failure();
        }
        fields.set(TimeField.MERIDIEM, afternoon ? 12 : 0);
    }

    private void fraction(int mostDigits) {
        String digits = match(DIGITS).group();
        int excess = mostDigits == 0 ? 0 : Math.max(0, digits.length() - mostDigits);
        place -= excess;
        String kept = digits.substring(0, digits.length() - excess);
        fields.set(
                TimeField.FRACTION, Long.parseLong(Strings.padEnd(kept, 6, '0').substring(0, 6)));
    }

    private void offset(Matcher offset) {
        fields.set(TimeField.OFFSET, "-".equals(offset.group(1)) ? -1 : 1);
        fields.set(TimeField.OFFSET_HOURS, offset.group(2) == null ? 0 : Long.parseLong(offset.group(2)));
        if (offset.groupCount() > 2) {
            fields.set(TimeField.OFFSET_MINUTES, offset.group(3) == null ? 0 : Long.parseLong(offset.group(3)));
        }
    }

    private Matcher match(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(place, text.length());
        if (!matcher.lookingAt()) {
            throw failure();
        }
        place = matcher.end();
        return matcher;
    }

    private boolean take(String word) {
        boolean found = text.regionMatches(true, place, word, 0, word.length());
        place += found ? word.length() : 0;
        return found;
    }

    private void skipSpace() {
        while (place < text.length() && Character.isWhitespace(text.charAt(place))) {
            place++;
        }
    }

    private CoppiceException failure() {
        return CoppiceException.invalidQuery("Failed to parse input string \"" + text + "\"");
    }
}
