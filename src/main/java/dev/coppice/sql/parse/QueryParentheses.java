package dev.coppice.sql.parse;

import dev.coppice.sql.grammar.GoogleSqlLexer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/**
 * Finds in one pass the parentheses that hold a query. A parser could tell {@code ((SELECT 1) + 1)} from
 * {@code ((SELECT 1) LIMIT 1)} only by reading ahead through the inner one, at every level.
 */
final class QueryParentheses {
    private final List<CommonToken> tokens;

    private QueryParentheses(List<CommonToken> tokens) {
        this.tokens = tokens;
    }

    static void mark(List<CommonToken> tokens) {
        new QueryParentheses(tokens.stream()
                        .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
                        .toList())
                .mark();
    }

    private void mark() {
        Deque<Integer> open = new ArrayDeque<>();
        int lastQueryClose = -2;
        int lastQueryOpen = -2;
        for (int i = 0; i < tokens.size(); i++) {
            if (typeAt(i) == GoogleSqlLexer.OPEN) {
                open.push(i);
                markIf(startsQuery(i + 1), i);
            } else if (typeAt(i) == GoogleSqlLexer.CLOSE && !open.isEmpty()) {
                int start = open.pop();
                boolean wrapsQuery = lastQueryOpen == start + 1 && lastQueryClose == i - 1;
                if (wrapsQuery || typeAt(start) == GoogleSqlLexer.QUERY_OPEN) {
                    lastQueryOpen = start;
                    lastQueryClose = i;
                    markIf(typeAt(start - 1) == GoogleSqlLexer.OPEN && continuesQuery(i + 1, start - 1), start - 1);
                }
            }
        }
    }

    private void markIf(boolean holdsQuery, int index) {
        if (holdsQuery) {
            tokens.get(index).setType(GoogleSqlLexer.QUERY_OPEN);
        }
    }

    private boolean startsQuery(int index) {
        return switch (typeAt(index)) {
            case GoogleSqlLexer.SELECT, GoogleSqlLexer.FROM -> true;
            case GoogleSqlLexer.WITH -> typeAt(index + 1) != GoogleSqlLexer.OPEN;
            default -> false;
        };
    }

    private boolean continuesQuery(int index, int enclosing) {
        return switch (typeAt(index)) {
            case GoogleSqlLexer.UNION, GoogleSqlLexer.INTERSECT, GoogleSqlLexer.EXCEPT, GoogleSqlLexer.PIPE -> true;
            case GoogleSqlLexer.FULL, GoogleSqlLexer.LEFT, GoogleSqlLexer.INNER, GoogleSqlLexer.OUTER ->
                typeAt(index + 1) != GoogleSqlLexer.JOIN && typeAt(index + 2) != GoogleSqlLexer.JOIN;
            // After a name these belong to a call: ARRAY_AGG((SELECT 1) LIMIT 1).
            case GoogleSqlLexer.ORDER, GoogleSqlLexer.LIMIT ->
                enclosing == 0 || !SqlTokens.isName(tokens.get(enclosing - 1));
            default -> false;
        };
    }

    private int typeAt(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index).getType() : Token.EOF;
    }
}
