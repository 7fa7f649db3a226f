package dev.coppice.format.detect;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers with a currency's symbol, such as $1,234.50, -$5, ($5) or 5,00 €. */
final class Amounts {
    private static final String DIGITS = "[\\d.,'\u00a0\u202f]{0,200}\\d";

    /** The symbol stands before or after the digits, and a minus or brackets on either side of it. */
    private static final Pattern AMOUNT = Pattern.compile("(?<before>[-\u2212(]?|[-\u2212(]?" + DIGITS
            + "[-)]?)\\h*+(?<symbol>\\p{Sc})\\h*+(?<after>[-)]?|[-\u2212(]?" + DIGITS + "[-)]?)");

    private Amounts() {}

    /** Empty if the text is no amount. */
    static String currencyOf(String text) {
        Matcher amount = match(text);
        return amount == null ? "" : amount.group("symbol");
    }

    /** Null unless the text is an amount of this currency. */
    static @Nullable String withoutSymbol(String text, String currency) {
        Matcher amount = currency.isEmpty() ? null : match(text);
        if (amount == null || !amount.group("symbol").equals(currency)) {
            return null;
        }
        return isZero(amount) ? "0" : amount.group("before") + amount.group("after");
    }

    private static @Nullable Matcher match(String text) {
        if (!hasSymbol(text)) {
            return null;
        }
        Matcher amount = AMOUNT.matcher(text.strip());
        return amount.matches()
                        && (isZero(amount) || hasDigit(amount.group("before")) != hasDigit(amount.group("after")))
                ? amount
                : null;
    }

    /** A spreadsheet's accounting format shows zero as a dash. */
    private static boolean isZero(Matcher amount) {
        return (amount.group("before") + amount.group("after")).equals("-");
    }

    private static boolean hasSymbol(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.getType(text.charAt(at)) == Character.CURRENCY_SYMBOL) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasDigit(String text) {
        return text.chars().anyMatch(Character::isDigit);
    }
}
