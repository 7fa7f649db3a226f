package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.type.Bytes;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** LIKE, in time that grows no faster than the product of the two lengths. */
final class Wildcards {
    private static final int ANY_RUN = -1;
    private static final int ANY_ONE = -2;
    private static final int LONGEST_REGEX = 200;

    private Wildcards() {}

    static boolean matches(String text, String pattern) {
        return matches(text.codePoints().toArray(), pattern.codePoints().toArray());
    }

    static boolean matches(Bytes text, Bytes pattern) {
        return matches(units(text), units(pattern));
    }

    /** The same test for RE2, unless the pattern is long or ends in a backslash. */
    static Optional<String> asRegex(String pattern) {
        if (pattern.length() > LONGEST_REGEX || pattern.endsWith("\\")) {
            return Optional.empty();
        }
        return Optional.of(Arrays.stream(compile(pattern.codePoints().toArray()))
                .mapToObj(unit ->
                        unit == ANY_RUN ? ".*" : unit == ANY_ONE ? "." : "\\x{" + Integer.toHexString(unit) + "}")
                .collect(Collectors.joining("", "(?s)", "")));
    }

    private static int[] units(Bytes bytes) {
        return IntStream.range(0, bytes.length())
                .map(i -> Byte.toUnsignedInt(bytes.array()[i]))
                .toArray();
    }

    private static boolean matches(int[] text, int[] written) {
        int[] pattern = compile(written);
        int next = 0;
        int afterRun = -1;
        int runEnd = 0;
        for (int at = 0; at < text.length; ) {
            if (next < pattern.length && pattern[next] == ANY_RUN) {
                afterRun = ++next;
                runEnd = at;
            } else if (next < pattern.length && (pattern[next] == ANY_ONE || pattern[next] == text[at])) {
                next++;
                at++;
            } else if (afterRun >= 0) {
                next = afterRun;
                at = ++runEnd;
            } else {
                return false;
            }
        }
        return Arrays.stream(pattern, next, pattern.length).allMatch(unit -> unit == ANY_RUN);
    }

    private static int[] compile(int[] written) {
        IntStream.Builder pattern = IntStream.builder();
        boolean escaped = false;
        for (int unit : written) {
            if (escaped || unit != '\\') {
                pattern.add(escaped ? unit : unit == '%' ? ANY_RUN : unit == '_' ? ANY_ONE : unit);
            }
            escaped = !escaped && unit == '\\';
        }
        if (escaped) {
            throw CoppiceException.invalidQuery("LIKE pattern ends with a backslash");
        }
        return pattern.build().toArray();
    }
}
