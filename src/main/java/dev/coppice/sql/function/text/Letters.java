package dev.coppice.sql.function.text;

import java.text.Normalizer;
import java.util.Locale;

/** What depends on the meaning of characters: letter case, normal forms and sound. */
final class Letters {
    /** Unicode's White_Space property. */
    static final String WHITESPACE =
            "\t\n\013\f\r \u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000";

    static final String WORD_DELIMITERS = WHITESPACE + "[](){}/|\\<>!?@\"^#$&~_,.:;*%+-";

    /** The digit of each letter from A to Z. A 0 is left out, and does not part equal digits. */
    private static final String SOUNDEX_DIGITS = "01230120022455012623010202";

    private Letters() {}

    static String capitalize(String text, String delimiters) {
        StringBuilder out = new StringBuilder();
        boolean startsWord = true;
        for (int point : text.codePoints().toArray()) {
            boolean delimits = delimiters.indexOf(point) >= 0;
            out.appendCodePoint(
                    delimits ? point : startsWord ? Character.toUpperCase(point) : Character.toLowerCase(point));
            startsWord = delimits;
        }
        return out.toString();
    }

    static String normalizeAndFold(String text, Normalizer.Form form) {
        StringBuilder folded = new StringBuilder();
        Normalizer.normalize(text, form).codePoints().forEach(point -> folded.append(fold(point)));
        return Normalizer.normalize(folded, form);
    }

    /** Unicode's full case folding, which is the round trip through upper case but for the dotless i and Cherokee. */
    private static String fold(int point) {
        if (point == 'ı') {
            return "ı";
        }
        String upper = Character.toString(point).toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
        return Character.UnicodeScript.of(point) == Character.UnicodeScript.CHEROKEE
                ? upper
                : upper.toLowerCase(Locale.ROOT).replace('ς', 'σ');
    }

    static String soundex(String text) {
        StringBuilder code = new StringBuilder();
        char previous = '0';
        for (int i = 0; i < text.length() && code.length() < 4; i++) {
            char letter = text.charAt(i);
            if (letter > 'z' || !Character.isLetter(letter)) {
                continue;
            }
            char digit = SOUNDEX_DIGITS.charAt(Character.toUpperCase(letter) - 'A');
            if (code.isEmpty()) {
                code.append(letter);
            } else if (digit > '0' && digit != previous) {
                code.append(digit);
            }
            previous = digit == '0' ? previous : digit;
        }
        return code.isEmpty() ? "" : code + "0".repeat(4 - code.length());
    }
}
