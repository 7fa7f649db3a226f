package dev.coppice.sql.function.json;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.BytesBody;
import dev.coppice.sql.function.TextSlice;
import dev.coppice.sql.function.json.JsonPath.Step;
import dev.coppice.type.JsonText;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes one part out of JSON in UTF-8, and reads no further. The part keeps the order of its keys and the spelling of its
 * numbers, so that of canonical text is canonical. Text that is malformed before the part's end gives NULL, but single
 * quotes, trailing commas and control characters in strings pass.
 *
 * <p>Jackson takes longer to start on a short document than this takes to finish, and DuckDB respells numbers.
 */
final class JsonScanner {
    private static final int MOST_LEVELS = 1000;
    private static final String ESCAPES = "\"'\\/bfnrt";
    private static final String ESCAPED = "\"'\\/\b\f\n\r\t";
    private static final int END = Integer.MIN_VALUE;
    private static final long ONES = 0x0101010101010101L;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] json;
    private final int end;
    private int at;
    private int depth;

    /** Of the last string that was skipped. */
    private boolean hasEscapes;

    private JsonScanner(byte[] json, int from, int to) {
        this.json = json;
        this.at = from;
        this.end = to;
    }

    /** Gives what the part makes of the value at the path, if there is one. */
    static BytesBody.Reader reading(List<Step> path, Function<JsonScanner, @Nullable Object> part) {
        Step[] steps = path.toArray(new Step[0]);
        byte[][] keys = new byte[steps.length][];
        for (int i = 0; i < steps.length; i++) {
            keys[i] = steps[i].key().getBytes(StandardCharsets.UTF_8);
        }
        return (json, from, to) -> {
            JsonScanner scanner = new JsonScanner(json, from, to);
            for (int i = 0; i < steps.length; i++) {
                if (!scanner.enter(steps[i], keys[i])) {
                    return null;
                }
            }
            return part.apply(scanner);
        };
    }

    /** A string's content, or a number's or a boolean's text. */
    @Nullable
    Object scalar() {
        int first = next();
        int start = at;
        return first != '{' && first != '[' && skipValue() ? scalarFrom(start) : null;
    }

    /** The value as JSON with no spaces. */
    @Nullable
    Object text() {
        next();
        int start = at;
        return skipValue() ? textFrom(start) : null;
    }

    @Nullable
    Object textUnlessNull() {
        return next() == 'n' ? null : text();
    }

    /** An array's elements, as JSON or as scalars. It is NULL for anything else, and for scalars that are none. */
    @Nullable
    List<@Nullable Object> elements(boolean scalars) {
        if (!take('[')) {
            return null;
        }
        depth++;
        List<@Nullable Object> elements = new ArrayList<>();
        while (!take(']')) {
            int first = next();
            int start = at;
            if ((scalars && (first == '{' || first == '[')) || !skipValue()) {
                return null;
            }
            elements.add(TextSlice.decoded(scalars ? scalarFrom(start) : textFrom(start)));
            if (!take(',') && next() != ']') {
                return null;
            }
        }
        return elements;
    }

    private boolean enter(Step step, byte[] key) {
        depth++;
        return take('{') ? findMember(step, key) : take('[') && findElement(step.index());
    }

    private boolean findMember(Step step, byte[] key) {
        while (isQuote(next())) {
            int start = at;
            if (!skipString()) {
                return false;
            }
            boolean isFound = hasEscapes ? stringFrom(start).equals(step.key()) : spells(key, start);
            if (!take(':')) {
                return false;
            }
            if (isFound) {
                return true;
            }
            if (!skipValue() || !take(',')) {
                return false;
            }
        }
        return false;
    }

    /** Keys are too short for {@code Arrays.equals} to pay. */
    private boolean spells(byte[] key, int quote) {
        if (at - quote - 2 != key.length) {
            return false;
        }
        for (int i = 0; i < key.length; i++) {
            if (json[quote + 1 + i] != key[i]) {
                return false;
            }
        }
        return true;
    }

    private boolean findElement(int index) {
        for (int i = 0; i < index; i++) {
            if (!skipValue() || !take(',')) {
                return false;
            }
        }
        return index >= 0;
    }

    // Each of the skipping methods says whether the text was well formed.

    private boolean skipValue() {
        return switch (next()) {
            case '"', '\'' -> skipString();
            case '{' -> skipMembers('}');
            case '[' -> skipMembers(']');
            case 't' -> skipWord("true");
            case 'f' -> skipWord("false");
            case 'n' -> skipWord("null");
            default -> skipNumber();
        };
    }

    private boolean skipMembers(char closer) {
        if (++depth > MOST_LEVELS) {
            throw CoppiceException.invalidQuery(
                    "JSON parsing failed due to deeply nested array/struct. Maximum nesting depth is " + MOST_LEVELS);
        }
        at++;
        while (!take(closer)) {
            boolean isAtValue = closer == ']' || (isQuote(next()) && skipString() && take(':'));
            if (!isAtValue || !skipValue() || (!take(',') && next() != closer)) {
                return false;
            }
        }
        depth--;
        return true;
    }

    private boolean skipString() {
        byte quote = json[at];
        hasEscapes = false;
        for (int place = plainUntil(quote, at + 1); place < end; place = plainUntil(quote, at)) {
            at = place + 1;
            if (json[place] == quote) {
                return true;
            }
            hasEscapes = true;
            if (!skipEscape()) {
                return false;
            }
        }
        return false;
    }

    /** The place of the next such quote or backslash, or one at or past the end. It looks at eight bytes at once. */
    private int plainUntil(byte quote, int from) {
        int place = from;
        for (; place < end && place <= json.length - Long.BYTES; place += Long.BYTES) {
            long eight = (long) LONGS.get(json, place);
            long found = lowestEqual(eight, quote) | lowestEqual(eight, '\\');
            if (found != 0) {
                return place + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (place < end && json[place] != quote && json[place] != '\\') {
            place++;
        }
        return place;
    }

    /** The lowest bit that is set, if any is, lies in the lowest byte that is the wanted one. */
    private static long lowestEqual(long eight, int wanted) {
        long differences = eight ^ (ONES * wanted);
        return (differences - ONES) & ~differences & (ONES << 7);
    }

    private boolean skipEscape() {
        if (!skip('u')) {
            return at < end && ESCAPES.indexOf(json[at++]) >= 0;
        }
        for (int i = 0; i < 4; i++, at++) {
            if (!HexFormat.isHexDigit(current())) {
                return false;
            }
        }
        return true;
    }

    private boolean skipWord(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (!skip(word.charAt(i))) {
                return false;
            }
        }
        return isAfterWord();
    }

    private boolean skipNumber() {
        skip('-');
        if ((!skip('0') && !skipDigits()) || (skip('.') && !skipDigits())) {
            return false;
        }
        if (skip('e') || skip('E')) {
            at += current() == '+' || current() == '-' ? 1 : 0;
            return skipDigits() && isAfterWord();
        }
        return isAfterWord();
    }

    private boolean skipDigits() {
        int start = at;
        while (current() >= '0' && current() <= '9') {
            at++;
        }
        return at > start;
    }

    private boolean isAfterWord() {
        int c = current();
        return c == ',' || isCloser(c) ? depth > 0 : c == END || isSpace(c);
    }

    // Each of these reads the value that was skipped last.

    private @Nullable Object scalarFrom(int start) {
        if (isQuote(json[start])) {
            return hasEscapes ? stringFrom(start) : new TextSlice(json, start + 1, at - 1);
        }
        return json[start] == 'n' ? null : new TextSlice(json, start, at);
    }

    private String stringFrom(int quote) {
        String raw = new TextSlice(json, quote + 1, at - 1).toString();
        return hasEscapes ? unescaped(raw) : raw;
    }

    private static String unescaped(String raw) {
        StringBuilder out = new StringBuilder(raw.length());
        int copied = 0;
        for (int slash = raw.indexOf('\\'); slash >= 0; slash = raw.indexOf('\\', copied)) {
            int escape = ESCAPES.indexOf(raw.charAt(slash + 1));
            out.append(raw, copied, slash);
            copied = slash + (escape < 0 ? 6 : 2);
            out.append(escape < 0 ? (char) HexFormat.fromHexDigits(raw, slash + 2, copied) : ESCAPED.charAt(escape));
        }
        return out.append(raw, copied, raw.length()).toString();
    }

    private Object textFrom(int start) {
        for (int place = start; place < at; place++) {
            byte c = json[place];
            if ((c >= 0 && c <= ' ') || c == '\\' || c == '\'' || (isCloser(c) && json[place - 1] == ',')) {
                return new JsonScanner(json, start, at).rewritten();
            }
        }
        return new TextSlice(json, start, at);
    }

    private String rewritten() {
        StringBuilder out = new StringBuilder(end - at);
        for (int c = next(); c != END; c = next()) {
            int start = at;
            if (isQuote(c) && skipString()) {
                JsonText.quote(stringFrom(start), out);
            } else if (skip((char) c) && (c != ',' || !isCloser(next()))) {
                out.append((char) c);
            }
        }
        return out.toString();
    }

    private int current() {
        return at < end ? json[at] : END;
    }

    /** Moves past any white space, to the byte that it gives. */
    private int next() {
        int c = current();
        while (c <= ' ' && isSpace(c)) {
            at++;
            c = current();
        }
        return c;
    }

    private boolean skip(char wanted) {
        if (current() != wanted) {
            return false;
        }
        at++;
        return true;
    }

    /** Skips white space too. */
    private boolean take(char wanted) {
        if (next() != wanted) {
            return false;
        }
        at++;
        return true;
    }

    private static boolean isSpace(int c) {
        return c == ' ' || c == '\n' || c == '\t' || c == '\r';
    }

    private static boolean isQuote(int c) {
        return c == '"' || c == '\'';
    }

    private static boolean isCloser(int c) {
        return c == '}' || c == ']';
    }
}
