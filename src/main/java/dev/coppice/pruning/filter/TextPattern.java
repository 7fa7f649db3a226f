package dev.coppice.pruning.filter;

import com.google.common.collect.Range;
import dev.coppice.type.Bytes;
import dev.coppice.type.ScalarType;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/**
 * What a pattern says about the start of a STRING or BYTES value. Bytes are held as the characters 0 to 255.
 *
 * @param prefix what every match starts with
 */
record TextPattern(String prefix, Rest rest) {
    private static final String REGEX_SYMBOLS = "\\.+*?()|[]{}^$";

    enum Rest {
        NOTHING,
        ANYTHING,
        SOMETHING
    }

    static TextPattern startsWith(Object prefix) {
        return new TextPattern(text(prefix), Rest.ANYTHING);
    }

    static TextPattern like(Object pattern) {
        String text = text(pattern);
        StringBuilder prefix = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char symbol = text.charAt(i);
            if (symbol == '\\' && i + 1 < text.length()) {
                prefix.append(text.charAt(++i));
            } else if (symbol == '%' || symbol == '_' || symbol == '\\') {
                boolean open = text.substring(i).chars().allMatch(each -> each == '%');
                return new TextPattern(prefix.toString(), open ? Rest.ANYTHING : Rest.SOMETHING);
            } else {
                prefix.append(symbol);
            }
        }
        return new TextPattern(prefix.toString(), Rest.NOTHING);
    }

    /** Only a caret followed by plain characters is understood. */
    static TextPattern regularExpression(Object pattern) {
        String text = text(pattern);
        boolean plain = text.startsWith("^") && text.chars().skip(1).allMatch(each -> REGEX_SYMBOLS.indexOf(each) < 0);
        return plain ? new TextPattern(text.substring(1), Rest.ANYTHING) : new TextPattern("", Rest.SOMETHING);
    }

    boolean startsWithWildcard() {
        return prefix.isEmpty() && rest == Rest.SOMETHING;
    }

    boolean isDecidedByPrefix() {
        return rest != Rest.SOMETHING;
    }

    /** The values that may match. */
    Domain candidates(ScalarType type) {
        Point first = point(type, prefix);
        if (rest == Rest.NOTHING) {
            return Domain.of(type, Range.singleton(first));
        }
        return Domain.of(
                type,
                successor(type, prefix).map(end -> Range.closedOpen(first, end)).orElse(Range.atLeast(first)));
    }

    /** The least value that is above all those with this prefix, if there is one. */
    static Optional<Point> successor(ScalarType type, String prefix) {
        int greatest = type == ScalarType.BYTES ? 0xFF : Character.MAX_CODE_POINT;
        int[] symbols = prefix.codePoints().toArray();
        for (int last = symbols.length - 1; last >= 0; last--) {
            if (symbols[last] < greatest) {
                int next = symbols[last] + 1;
                symbols[last] = next == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : next;
                return Optional.of(point(type, new String(symbols, 0, last + 1)));
            }
        }
        return Optional.empty();
    }

    private static String text(Object value) {
        return value instanceof Bytes bytes ? new String(bytes.array(), StandardCharsets.ISO_8859_1) : (String) value;
    }

    private static Point point(ScalarType type, String text) {
        return new Point(type, type == ScalarType.BYTES ? new Bytes(text.getBytes(StandardCharsets.ISO_8859_1)) : text);
    }
}
