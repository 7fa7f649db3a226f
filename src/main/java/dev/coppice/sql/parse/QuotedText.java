package dev.coppice.sql.parse;

import dev.coppice.common.CoppiceException;
import dev.coppice.type.Bytes;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.antlr.v4.runtime.Token;

/** Decodes a string literal, a bytes literal or a quoted name, with its escapes, into its value. */
public final class QuotedText {
    private static final String ESCAPES = "abfnrtv\\?\"'`";
    private static final String ESCAPED = "\007\b\f\n\r\t\013\\?\"'`";

    private final Token token;
    private final boolean isBytes;
    private final String body;
    private final ByteArrayOutputStream value = new ByteArrayOutputStream();
    private int index;

    private QuotedText(Token token, boolean isBytes) {
        this.token = token;
        this.isBytes = isBytes;
        String text = token.getText();
        int prefix = text.indexOf(text.charAt(text.length() - 1));
        boolean triple = text.length() - prefix >= 6 && text.charAt(prefix + 1) == text.charAt(prefix);
        int quotes = triple ? 3 : 1;
        body = text.substring(prefix + quotes, text.length() - quotes).replace("\r\n", "\n");
        if (text.substring(0, prefix).toLowerCase(Locale.ROOT).contains("r")) {
            write(body);
        } else {
            unescape();
        }
    }

    public static String string(Token token) {
        if (token.getText().equals("``")) {
            throw Syntax.error(token, "Syntax error: Invalid empty identifier");
        }
        return new QuotedText(token, false).value.toString(StandardCharsets.UTF_8);
    }

    public static Bytes bytes(Token token) {
        return new Bytes(new QuotedText(token, true).value.toByteArray());
    }

    private void unescape() {
        for (int slash = body.indexOf('\\'); slash >= 0; slash = body.indexOf('\\', index)) {
            write(body.substring(index, slash));
            index = slash + 2;
            escape(body.charAt(slash + 1));
        }
        write(body.substring(index));
    }

    private void escape(char kind) {
        switch (kind) {
            case '0', '1', '2', '3' -> {
                index--;
                writeUnit(digits(3, 8, "Octal escape must be followed by 3 octal digits"));
            }
            case 'x', 'X' -> writeUnit(digits(2, 16, "Hex escape must be followed by 2 hex digits"));
            case 'u' -> writeCodePoint(digits(4, 16, "\\u must be followed by 4 hex digits"));
            case 'U' -> writeCodePoint(digits(8, 16, "\\U must be followed by 8 hex digits"));
            default -> {
                if (ESCAPES.indexOf(kind) < 0) {
                    throw illegal("\\" + Character.toString(body.codePointAt(index - 1)));
                }
                value.write(ESCAPED.charAt(ESCAPES.indexOf(kind)));
            }
        }
    }

    private int digits(int count, int radix, String complaint) {
        int number = 0;
        for (int end = index + count; index < end; index++) {
            int digit =
                    index < body.length() && body.charAt(index) < 128 ? Character.digit(body.charAt(index), radix) : -1;
            if (digit < 0) {
                throw illegal(complaint);
            }
            number = number * radix + digit;
        }
        return number;
    }

    /** A byte of BYTES, or one of the first 256 characters of a string. */
    private void writeUnit(int unit) {
        if (isBytes) {
            value.write(unit);
        } else {
            writeCodePoint(unit);
        }
    }

    private void writeCodePoint(int codePoint) {
        if (isBytes) {
            throw illegal("Unicode escape sequences cannot be used in bytes literals");
        }
        if (!Character.isValidCodePoint(codePoint) || Character.getType(codePoint) == Character.SURROGATE) {
            throw illegal("Unicode value " + Integer.toHexString(codePoint) + " is invalid");
        }
        write(Character.toString(codePoint));
    }

    private void write(String text) {
        value.writeBytes(text.getBytes(StandardCharsets.UTF_8));
    }

    private CoppiceException illegal(String detail) {
        return Syntax.error(token, "Syntax error: Illegal escape sequence: " + detail);
    }
}
