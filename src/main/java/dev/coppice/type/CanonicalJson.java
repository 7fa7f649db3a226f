package dev.coppice.type;

import dev.coppice.common.CoppiceException;
import java.util.Arrays;
import java.util.Comparator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Writes what {@link JsonText#canonical} would, straight from a parser that is within a larger text, with no tree between.
 * One may serve for many values, on one thread.
 */
public final class CanonicalJson {
    private static final Comparator<Member> BY_KEY =
            (left, right) -> Values.compare(ScalarType.STRING, left.key, right.key);

    /** Its text has a comma at the end. */
    private record Member(String key, int start, int end) {}

    private char[] text = new char[256];
    private int length;

    /** Those of the objects that are open, the innermost last. */
    private Member[] members = new Member[16];

    private int memberCount;

    /** Takes the value at the parser, in place of the one before. */
    public void read(JsonParser parser) {
        length = 0;
        memberCount = 0;
        write(parser, 0);
    }

    /** It is as long as {@link #length}. */
    public char[] text() {
        return text;
    }

    public int length() {
        return length;
    }

    private void write(JsonParser parser, int depth) {
        JsonToken token = parser.currentToken();
        if (token.isStructStart()) {
            JsonText.checkDepth(depth);
        }
        switch (token) {
            case START_OBJECT -> writeObject(parser, depth);
            case START_ARRAY -> {
                put('[');
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    write(parser, depth + 1);
                    put(',');
                }
                close(']');
            }
            case VALUE_STRING -> writeString(parser);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> writeNumber(parser);
            default -> put(parser.getString());
        }
    }

    private void writeObject(JsonParser parser, int depth) {
        int first = memberCount;
        boolean inOrder = true;
        put('{');
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            int start = length;
            put('"');
            put(key);
            endString(start);
            put(':');
            parser.nextToken();
            write(parser, depth + 1);
            put(',');
            Member member = new Member(key, start, length);
            inOrder = inOrder && (memberCount == first || BY_KEY.compare(members[memberCount - 1], member) < 0);
            if (memberCount == members.length) {
                members = Arrays.copyOf(members, 2 * memberCount);
            }
            members[memberCount++] = member;
        }
        if (!inOrder) {
            sortFrom(first);
        }
        memberCount = first;
        close('}');
    }

    /** Of two equal keys the first counts. */
    private void sortFrom(int first) {
        int start = members[first].start;
        char[] unsorted = Arrays.copyOfRange(text, start, length);
        Arrays.sort(members, first, memberCount, BY_KEY);
        length = start;
        for (int i = first; i < memberCount; i++) {
            Member member = members[i];
            if (i == first || !member.key.equals(members[i - 1].key)) {
                put(unsorted, member.start - start, member.end - member.start);
            }
        }
    }

    private void writeString(JsonParser parser) {
        int start = length;
        put('"');
        putToken(parser);
        endString(start);
    }

    /** Writes it again if it needs escapes. */
    private void endString(int start) {
        for (int at = start + 1; at < length; at++) {
            if (text[at] < ' ' || text[at] == '"' || text[at] == '\\') {
                StringBuilder quoted = new StringBuilder();
                JsonText.quote(new String(text, start + 1, length - start - 1), quoted);
                length = start;
                put(quoted.toString());
                return;
            }
        }
        put('"');
    }

    private void writeNumber(JsonParser parser) {
        // A parser may allow these for the sake of the text around the value.
        if (parser.isNaN()) {
            throw CoppiceException.invalidQuery("JSON has no number " + parser.getString());
        }
        if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT
                && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER
                && parser.getLongValue() != 0) {
            putToken(parser);
        } else {
            put(JsonText.format(JsonText.number(parser, JsonText.WideNumbers.EXACT)));
        }
    }

    /** In place of the comma after the last part, if there is one. */
    private void close(char bracket) {
        length -= text[length - 1] == ',' ? 1 : 0;
        put(bracket);
    }

    private void putToken(JsonParser parser) {
        put(parser.getStringCharacters(), parser.getStringOffset(), parser.getStringLength());
    }

    private void put(char character) {
        reserve(1);
        text[length++] = character;
    }

    private void put(String more) {
        reserve(more.length());
        more.getChars(0, more.length(), text, length);
        length += more.length();
    }

    private void put(char[] source, int from, int count) {
        reserve(count);
        System.arraycopy(source, from, text, length, count);
        length += count;
    }

    private void reserve(int count) {
        if (length + count > text.length) {
            text = Arrays.copyOf(text, 2 * length + count);
        }
    }
}
