package dev.coppice.format.detect;

import dev.coppice.common.CoppiceException;
import dev.coppice.type.Bytes;
import dev.coppice.type.ScalarType;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column's text as values of one type, spelled in one style.
 *
 * @param declared whether the user chose the type; if not, it takes only text that loses nothing by it, so not 007
 * @param currency the symbol that its numbers may have, or empty
 */
public record ValueFormat(ScalarType type, Style style, boolean declared, Spellings spellings, String currency) {

    /** Longer text is no number, time or truth value. */
    private static final int MAX_LENGTH = 400;

    public ValueFormat(ScalarType type, Style style, boolean declared, Spellings spellings) {
        this(type, style, declared, spellings, "");
    }

    /** Money is detected only as a decimal, which keeps it exact. */
    boolean takesMoney() {
        return style != Style.PLAIN
                && (declared ? type.isNumber() : type == ScalarType.NUMERIC || type == ScalarType.BIGNUMERIC);
    }

    ValueFormat inCurrency(String symbol) {
        return takesMoney() ? new ValueFormat(type, style, declared, spellings, symbol) : this;
    }

    /** For amounts: the form that takes only those with no point or comma, which every style reads alike. */
    public ValueFormat withoutMarks() {
        return new ValueFormat(type, Style.PLAIN, declared, spellings, currency);
    }

    /** Whether the text is an amount of another currency than the column's. */
    public boolean isForeign(String text) {
        String symbol = Amounts.currencyOf(text);
        return !currency.isEmpty() && !symbol.isEmpty() && !symbol.equals(currency);
    }

    /** Whether an empty field can be one of its values. */
    public boolean isText() {
        return type == ScalarType.STRING || type == ScalarType.BYTES;
    }

    /** Null if the text does not have this form. */
    public @Nullable Object read(String text) {
        if (type == ScalarType.STRING) {
            return text;
        }
        if (text.length() > MAX_LENGTH && type != ScalarType.BYTES && type != ScalarType.JSON) {
            return null;
        }
        String bare = text.strip();
        try {
            return switch (type) {
                case BOOL -> truth(bare);
                case INT64, FLOAT64, NUMERIC, BIGNUMERIC -> SpelledNumbers.read(this, bare);
                case DATE, TIME, DATETIME, TIMESTAMP -> SpelledTimes.read(this, bare);
                case BYTES ->
                    new Bytes(Base64.getDecoder().decode(bare.replace('-', '+').replace('_', '/')));
                case STRING, JSON, INTERVAL -> type.parse(bare);
            };
        } catch (CoppiceException | IllegalArgumentException misfit) {
            return null;
        }
    }

    /** Whether the text is refused only because it is a number that this type would change. */
    public boolean wouldChange(String text) {
        return declared
                && read(text) == null
                && new ValueFormat(type, style, true, spellings.lenient(), currency).read(text) != null;
    }

    private @Nullable Boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            case "t", "yes", "y", "1" -> declared ? Boolean.TRUE : null;
            case "f", "no", "n", "0" -> declared ? Boolean.FALSE : null;
            default -> null;
        };
    }
}
