package dev.coppice.sql.function.text;

import dev.coppice.common.CoppiceException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses the patterns on which RE2/J would exhaust the memory or the stack, or never finish compiling. */
final class RegexLimits {
    private static final int MOST_CHARACTERS = 100_000;

    private static final int MOST_GROUPS = 1000;

    /** RE2's own limit on the product of nested counts. */
    private static final int MOST_REPEATS = 1000;

    private static final Pattern TOKEN = Pattern.compile(
            "\\\\Q.*?(?:\\\\E|\\z)|\\\\[xpP]\\{[^}]*+}?|\\\\.|\\[\\^?+]?+(?:\\[:\\^?\\w++:]|\\\\.|[^]])*+]?"
                    + "|\\{(\\d{1,4})(?:,(\\d{0,4}))?}|.",
            Pattern.DOTALL);
    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");
    private static final String CHARACTER = "(\\\\x\\{\\p{XDigit}{1,6}}|.)";
    private static final Pattern RANGE = Pattern.compile(CHARACTER + "(?:-" + CHARACTER + ")?", Pattern.DOTALL);

    /** RE2/J's tables are older than these variants of Cyrillic letters, and folding their case loops for ever. */
    private static final int FIRST_UNFOLDABLE = 0x1c80;

    private static final int LAST_UNFOLDABLE = 0x1c88;

    private RegexLimits() {}

    static void check(String source) {
        if (source.length() > MOST_CHARACTERS) {
            throw Regex.invalid("pattern too large");
        }
        checkNesting(source);
        if (IGNORES_CASE.matcher(source).find()) {
            RANGE.matcher(source).results().forEach(range -> {
                int first = codePoint(range.group(1));
                int last = range.group(2) == null ? first : codePoint(range.group(2));
                if (isUnfoldable(first) || isUnfoldable(last) || (first < FIRST_UNFOLDABLE && last > LAST_UNFOLDABLE)) {
                    throw CoppiceException.notSupported("Ignoring case in a pattern that covers U+1C80 to U+1C88");
                }
            });
        }
    }

    private static void checkNesting(String source) {
        Deque<Integer> outerProducts = new ArrayDeque<>();
        int largestInGroup = 1;
        int ofLastItem = 1;
        int groups = 0;
        for (Matcher token = TOKEN.matcher(source); token.find(); ) {
            if (token.group(1) != null) {
                String most = token.group(2) == null || token.group(2).isEmpty() ? token.group(1) : token.group(2);
                ofLastItem *= Math.max(1, Integer.parseInt(most));
            } else if (token.group().equals("(")) {
                groups++;
                outerProducts.push(largestInGroup);
                largestInGroup = 1;
                ofLastItem = 1;
            } else if (token.group().equals(")") && !outerProducts.isEmpty()) {
                ofLastItem = largestInGroup;
                largestInGroup = outerProducts.pop();
            } else {
                ofLastItem = 1;
            }
            largestInGroup = Math.max(largestInGroup, ofLastItem);
            if (largestInGroup > MOST_REPEATS || groups > MOST_GROUPS) {
                throw Regex.invalid(
                        groups > MOST_GROUPS
                                ? "more than " + MOST_GROUPS + " groups"
                                : "invalid repetition size: " + token.group());
            }
        }
    }

    private static boolean isUnfoldable(int point) {
        return point >= FIRST_UNFOLDABLE && point <= LAST_UNFOLDABLE;
    }

    private static int codePoint(String character) {
        return character.startsWith("\\x")
                ? Integer.parseInt(character, 3, character.length() - 1, 16)
                : character.codePointAt(0);
    }
}
