package dev.coppice.sql.function.text;

import dev.coppice.common.CoppiceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Cutting, padding and searching. Positions count code points, from 1. */
final class Strings {
    private static final int MOST_OUTPUT = 1 << 20;

    /** BigQuery's largest row. */
    private static final long MOST_CHARACTERS = 100L << 20;

    private static final long MOST_COMPARISONS = 1L << 30;

    private Strings() {}

    /** Stops a function whose result may be as long as the product of its arguments' lengths. */
    static void checkLength(long length, String function) {
        if (length > MOST_CHARACTERS) {
            throw CoppiceException.invalidQuery("Output of " + function + " exceeds max allowed output size of 100MB");
        }
    }

    static String replace(String text, String from, String to) {
        if (from.isEmpty()) {
            return text;
        }
        List<String> parts = split(text, from);
        checkLength(text.length() + (parts.size() - 1L) * (to.length() - from.length()), "REPLACE");
        return String.join(to, parts);
    }

    static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** The index after this many code points, or the end. */
    static int offset(String text, long count) {
        return count >= length(text) ? text.length() : text.offsetByCodePoints(0, (int) count);
    }

    static String substring(String text, long position, long length) {
        checkNotNegative(length, "Third argument in SUBSTR()");
        long skipped = Math.max(0, position < 0 ? length(text) + position : position - 1);
        return left(text.substring(offset(text, skipped)), length);
    }

    static String left(String text, long length) {
        checkNotNegative(length, "Second argument in LEFT()");
        return text.substring(0, offset(text, length));
    }

    static String right(String text, long length) {
        checkNotNegative(length, "Second argument in RIGHT()");
        return text.substring(offset(text, Math.max(0, length(text) - length)));
    }

    /** What LPAD or RPAD adds to the text. */
    static String padding(String text, long length, String pattern) {
        checkNotNegative(length, "Second argument (output size) for LPAD/RPAD");
        checkOutput(length > MOST_OUTPUT, "LPAD/RPAD");
        if (pattern.isEmpty()) {
            throw CoppiceException.invalidQuery("Third argument (pad pattern) for LPAD/RPAD cannot be empty");
        }
        int missing = Math.max(0, (int) length - length(text));
        return pattern.repeat(missing / length(pattern)) + left(pattern, missing % length(pattern));
    }

    static String repeat(String text, long count) {
        checkNotNegative(count, "Second argument (repeat count) for REPEAT");
        if (text.isEmpty()) {
            return text;
        }
        checkOutput(count > MOST_OUTPUT / text.length(), "REPEAT");
        return text.repeat((int) count);
    }

    static String trim(String text, String characters, boolean leading, boolean trailing) {
        Set<Integer> unwanted = characters.codePoints().boxed().collect(Collectors.toSet());
        int start = 0;
        int end = text.length();
        while (leading && start < end && unwanted.contains(text.codePointAt(start))) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (trailing && start < end && unwanted.contains(text.codePointBefore(end))) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }

    /** A negative position counts from the end, and searches backwards. Occurrences may overlap. */
    static int find(String text, String sought, long position, long occurrence) {
        if (position == 0) {
            throw CoppiceException.invalidQuery("Position must be non-zero");
        }
        if (occurrence < 1) {
            throw CoppiceException.invalidQuery("Occurrence must be positive");
        }
        boolean forwards = position > 0;
        long skipped = forwards ? position - 1 : length(text) + position + (sought.isEmpty() ? 1 : 0);
        if (skipped < 0 || skipped > length(text)) {
            return 0;
        }
        int from = offset(text, skipped);
        for (long left = occurrence; ; left--) {
            int found = forwards ? text.indexOf(sought, from) : text.lastIndexOf(sought, from);
            if (found >= 0 && left == 1) {
                return text.codePointCount(0, found) + 1;
            }
            if (found < 0 || found == (forwards ? text.length() : 0)) {
                return 0;
            }
            from = text.offsetByCodePoints(found, forwards ? 1 : -1);
        }
    }

    static List<String> split(String text, String delimiter) {
        if (delimiter.isEmpty() && !text.isEmpty()) {
            return text.codePoints().mapToObj(Character::toString).toList();
        }
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int end = text.indexOf(delimiter); end >= 0 && !text.isEmpty(); end = text.indexOf(delimiter, start)) {
            parts.add(text.substring(start, end));
            start = end + delimiter.length();
        }
        parts.add(text.substring(start));
        return parts;
    }

    static String translate(String text, String sources, String targets) {
        int[] from = sources.codePoints().toArray();
        int[] to = targets.codePoints().toArray();
        Map<Integer, String> replacements = new HashMap<>();
        for (int i = 0; i < from.length; i++) {
            if (replacements.put(from[i], i < to.length ? Character.toString(to[i]) : "") != null) {
                throw CoppiceException.invalidQuery(
                        "Duplicate character \"" + Character.toString(from[i]) + "\" in TRANSLATE source characters");
            }
        }
        return text.codePoints()
                .mapToObj(point -> replacements.getOrDefault(point, Character.toString(point)))
                .collect(Collectors.joining());
    }

    /** The Levenshtein distance, or the limit if that is less. */
    static long editDistance(String left, String right, long limit) {
        checkNotNegative(limit, "max_distance of EDIT_DISTANCE");
        if ((long) left.length() * right.length() > MOST_COMPARISONS) {
            throw CoppiceException.invalidQuery(
                    "The lengths of the arguments of EDIT_DISTANCE multiply to more than " + MOST_COMPARISONS);
        }
        int[] across = right.codePoints().toArray();
        int[] row = new int[across.length + 1];
        Arrays.setAll(row, column -> column);
        for (int point : left.codePoints().toArray()) {
            int diagonal = row[0]++;
            int least = row[0];
            for (int column = 1; column < row.length; column++) {
                int replaced = diagonal + (point == across[column - 1] ? 0 : 1);
                diagonal = row[column];
                row[column] = Math.min(replaced, Math.min(row[column], row[column - 1]) + 1);
                least = Math.min(least, row[column]);
            }
            if (least >= limit) {
                return limit;
            }
        }
        return Math.min(row[across.length], limit);
    }

    private static void checkNotNegative(long value, String argument) {
        if (value < 0) {
            throw CoppiceException.invalidQuery(argument + " cannot be negative");
        }
    }

    private static void checkOutput(boolean tooLong, String function) {
        if (tooLong) {
            throw CoppiceException.invalidQuery("Output of " + function + " exceeds max allowed output size of 1MB");
        }
    }
}
