package dev.coppice.sql.editor;

import dev.coppice.sql.grammar.GoogleSqlLexer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.Token;

/** Pairs up parentheses and square brackets. */
final class Brackets {
    private Brackets() {}

    static boolean opens(Token token) {
        int type = token.getType();
        return type == GoogleSqlLexer.OPEN || type == GoogleSqlLexer.QUERY_OPEN || type == GoogleSqlLexer.OPEN_BRACKET;
    }

    /** For each opening bracket that its statement closes, the index of the closing one; and 0 for any other token. */
    static int[] closers(List<? extends Token> tokens) {
        int[] closers = new int[tokens.size()];
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            int type = tokens.get(i).getType();
            if (opens(tokens.get(i))) {
                open.push(i);
            } else if (type == GoogleSqlLexer.SEMICOLON) {
                open.clear();
            } else if ((type == GoogleSqlLexer.CLOSE || type == GoogleSqlLexer.CLOSE_BRACKET) && !open.isEmpty()) {
                closers[open.pop()] = i;
            }
        }
        return closers;
    }
}
