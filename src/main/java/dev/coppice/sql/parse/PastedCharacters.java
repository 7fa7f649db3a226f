package dev.coppice.sql.parse;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Maps the characters that word processors and web pages put in place of SQL's own back to what was probably typed. */
public final class PastedCharacters {
    private PastedCharacters() {}

    /** What was probably typed: empty text for an invisible character, and nothing for an unknown one. */
    public static Optional<String> original(int codePoint) {
        return Optional.ofNullable(
                switch (codePoint) {
                    case '‘', '’', '‚', '‛', '′', '´' -> "'";
                    case '“', '”', '„', '‟', '″', '«', '»' -> "\"";
                    case '‐', '‑', '‒', '–', '—', '−' -> "-";
                    case '≠' -> "!=";
                    case '≤' -> "<=";
                    case '≥' -> ">=";
                    case '×', '∗' -> "*";
                    default -> byCategory(codePoint);
                });
    }

    private static @Nullable String byCategory(int codePoint) {
        if (codePoint >= '！' && codePoint <= '～') {
            return Character.toString(codePoint - '！' + '!');
        }
        return switch (Character.getType(codePoint)) {
            case Character.SPACE_SEPARATOR, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> " ";
            case Character.FORMAT -> "";
            default -> null;
        };
    }
}
