package dev.coppice.sql.editor;

import dev.coppice.sql.parse.PastedCharacters;

/** Mends SQL that a word processor or a web page has changed. */
public final class PastedText {
    private final String text;
    private final StringBuilder mended = new StringBuilder();
    private int index;

    private PastedText(String text) {
        this.text = text;
    }

    /** The text with plain quotes, dashes and spaces. Comments, and strings in plain quotes, stay as they are. */
    public static String mend(String text) {
        PastedText pasted = new PastedText(text);
        while (pasted.index < text.length()) {
            pasted.step();
        }
        return pasted.mended.toString();
    }

    private void step() {
        char next = text.charAt(index);
        if (next == '#' || text.startsWith("--", index)) {
            copyEnclosed(1, "\n", false);
        } else if (text.startsWith("/*", index)) {
            copyEnclosed(2, "*/", false);
        } else if (isQuote(String.valueOf(next))) {
            String triple = String.valueOf(next).repeat(3);
            String quote = text.startsWith(triple, index) ? triple : String.valueOf(next);
            copyEnclosed(quote.length(), quote, true);
        } else if (isQuote(plain(next))) {
            mendString(plain(next));
        } else {
            mended.append(plain(next));
            index++;
        }
    }

    private void copyEnclosed(int openerLength, String closer, boolean hasEscapes) {
        int end = index + openerLength;
        while (end < text.length() && !text.startsWith(closer, end)) {
            end += hasEscapes && text.charAt(end) == '\\' ? 2 : 1;
        }
        end = Math.min(text.length(), end + closer.length());
        mended.append(text, index, end);
        index = end;
    }

    /** Whatever curled a string's quotes changed its dashes too, as in a date. */
    private void mendString(String quote) {
        mended.append(quote);
        for (index++; index < text.length(); index++) {
            char next = text.charAt(index);
            boolean beforeLetter = index + 1 < text.length() && Character.isLetter(text.charAt(index + 1));
            if (plain(next).equals(quote) && !beforeLetter) {
                mended.append(quote);
                index++;
                return;
            }
            mended.append(plain(next).equals("-") || plain(next).equals(" ") ? plain(next) : String.valueOf(next));
        }
    }

    private static String plain(char character) {
        return PastedCharacters.original(character).orElse(String.valueOf(character));
    }

    private static boolean isQuote(String character) {
        return character.equals("'") || character.equals("\"") || character.equals("`");
    }
}
