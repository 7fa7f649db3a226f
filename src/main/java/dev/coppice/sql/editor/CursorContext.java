package dev.coppice.sql.editor;

import static dev.coppice.sql.grammar.GoogleSqlLexer.CLOSE;
import static dev.coppice.sql.grammar.GoogleSqlLexer.COMMA;
import static dev.coppice.sql.grammar.GoogleSqlLexer.CROSS;
import static dev.coppice.sql.grammar.GoogleSqlLexer.FROM;
import static dev.coppice.sql.grammar.GoogleSqlLexer.FULL;
import static dev.coppice.sql.grammar.GoogleSqlLexer.INNER;
import static dev.coppice.sql.grammar.GoogleSqlLexer.JOIN;
import static dev.coppice.sql.grammar.GoogleSqlLexer.LEFT;
import static dev.coppice.sql.grammar.GoogleSqlLexer.ON;
import static dev.coppice.sql.grammar.GoogleSqlLexer.OUTER;
import static dev.coppice.sql.grammar.GoogleSqlLexer.QUERY_OPEN;
import static dev.coppice.sql.grammar.GoogleSqlLexer.RIGHT;
import static dev.coppice.sql.grammar.GoogleSqlLexer.SELECT;
import static dev.coppice.sql.grammar.GoogleSqlLexer.SEMICOLON;
import static dev.coppice.sql.grammar.GoogleSqlLexer.UPDATE;
import static dev.coppice.sql.grammar.GoogleSqlLexer.WITH;

import dev.coppice.sql.analysis.VisibleNames;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.grammar.GoogleSqlLexer;
import dev.coppice.sql.parse.SqlTokens;
import dev.coppice.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;

/** The queries around a cursor. They are found from tokens alone, since text that is being typed seldom parses. */
final class CursorContext {
    private static final int MAX_LEVELS = 32;
    private static final Set<Integer> JOIN_WORDS = Set.of(COMMA, JOIN, CROSS, INNER, LEFT, RIGHT, FULL, OUTER);
    private static final Set<Integer> BEFORE_TABLE = Set.of(
            JOIN,
            UPDATE,
            GoogleSqlLexer.TABLE,
            GoogleSqlLexer.VIEW,
            GoogleSqlLexer.INTO,
            GoogleSqlLexer.INSERT,
            GoogleSqlLexer.MERGE,
            GoogleSqlLexer.USING);
    private static final Set<Integer> AFTER_FROM = Set.of(
            GoogleSqlLexer.WHERE,
            GoogleSqlLexer.GROUP,
            GoogleSqlLexer.HAVING,
            GoogleSqlLexer.QUALIFY,
            GoogleSqlLexer.WINDOW,
            GoogleSqlLexer.ORDER,
            GoogleSqlLexer.LIMIT,
            GoogleSqlLexer.PIPE,
            GoogleSqlLexer.SET,
            GoogleSqlLexer.UNION,
            GoogleSqlLexer.INTERSECT,
            GoogleSqlLexer.EXCEPT,
            SELECT);

    private final String text;
    private final int cursor;
    private final int cursorPoint;
    private final List<? extends Token> allTokens;
    private final List<? extends Token> tokens;

    private final int[] closers;

    /** The index of the first token of the path that is being typed. */
    private final int here;

    /** The statement, then each subquery that holds the cursor. */
    private final List<List<Piece>> levels = new ArrayList<>();

    /** A token, or all from an opening parenthesis to its closing one. */
    private record Piece(int type, int first, int last) {}

    CursorContext(String text, int cursor) {
        this.text = text;
        this.cursor = cursor;
        cursorPoint = text.codePointCount(0, cursor);
        allTokens = SqlTokens.of(text);
        tokens = allTokens.stream()
                .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL && token.getType() != Token.EOF)
                .toList();
        closers = Brackets.closers(tokens);
        int pathPoint = text.codePointCount(0, pathStart("-"));
        here = (int) tokens.stream()
                .filter(token -> token.getStopIndex() < pathPoint)
                .count();
        int start = here;
        while (start > 0 && typeAt(start - 1) != SEMICOLON) {
            start--;
        }
        levels.add(pieces(start));
        for (int i = start; i < here && levels.size() < MAX_LEVELS; i++) {
            if (typeAt(i) == QUERY_OPEN) {
                int close = closing(i);
                if (close >= here) {
                    levels.add(pieces(i + 1));
                } else {
                    i = close;
                }
            }
        }
    }

    int cursor() {
        return cursor;
    }

    /** The path up to the cursor. Only a table's may have dashes. */
    String typed() {
        return text.substring(pathStart(wantsTable() ? "-" : ""), cursor);
    }

    private int pathStart(String alsoAllowed) {
        int start = cursor;
        while (start > 0
                && (Character.isLetterOrDigit(text.charAt(start - 1))
                        || ("_.`" + alsoAllowed).indexOf(text.charAt(start - 1)) >= 0)) {
            start--;
        }
        return start;
    }

    /** Whether the cursor is in a string or a comment. */
    boolean isInsideText() {
        return allTokens.stream()
                .anyMatch(token -> token.getStartIndex() < cursorPoint
                        && switch (token.getType()) {
                            case GoogleSqlLexer.STRING_LITERAL, GoogleSqlLexer.BYTES_LITERAL ->
                                cursorPoint <= token.getStopIndex();
                            case GoogleSqlLexer.COMMENT,
                                    GoogleSqlLexer.UNCLOSED_COMMENT,
                                    GoogleSqlLexer.UNCLOSED_STRING -> cursorPoint <= token.getStopIndex() + 1;
                            default -> false;
                        });
    }

    boolean wantsTable() {
        List<Piece> from = fromClause(levels.get(levels.size() - 1));
        return BEFORE_TABLE.contains(typeAt(here - 1))
                || from.stream()
                        .anyMatch(piece -> piece.first == here - 1 && (piece.type == FROM || piece.type == COMMA));
    }

    /** The names of the WITH tables that are complete before the cursor. */
    List<String> withTables() {
        return levels.stream()
                .flatMap(level -> withClause(level).stream())
                .filter(piece -> piece.type == GoogleSqlLexer.AS)
                .map(piece -> tokens.get(piece.first - 1).getText().replace("`", ""))
                .toList();
    }

    VisibleNames visibleNames(Environment environment) {
        VisibleNames names = new VisibleNames(environment);
        for (List<Piece> level : levels) {
            names.enterWith(withClause(level).stream().map(this::textOf).collect(Collectors.joining(" ")));
            List<Piece> from = fromClause(level);
            if (!names.enterFrom(items(from))) {
                names.enterFrom(items(beforeUnfinishedItem(from)));
            }
        }
        return names;
    }

    private List<Piece> withClause(List<Piece> level) {
        int start = 0;
        while (start < level.size() && level.get(start).type != WITH) {
            start++;
        }
        int end = start;
        for (int i = start; i < level.size() && level.get(i).type != SELECT && level.get(i).last < here; i++) {
            end = level.get(i).type == QUERY_OPEN ? i + 1 : end;
        }
        return level.subList(start, end);
    }

    /** The FROM, with its items, of the SELECT that the cursor is in. The target of an UPDATE counts as one. */
    private List<Piece> fromClause(List<Piece> level) {
        int start = -1;
        for (int i = 0; i < level.size(); i++) {
            Piece piece = level.get(i);
            if (piece.type == SELECT && piece.first >= here) {
                break;
            }
            if (piece.type == SELECT) {
                start = -1;
            } else if (start < 0
                    && (piece.type == UPDATE || piece.type == FROM)
                    && typeAt(piece.first - 1) != GoogleSqlLexer.DISTINCT) {
                start = i;
            }
        }
        int end = start + 1;
        while (start >= 0 && end < level.size() && !AFTER_FROM.contains(level.get(end).type)) {
            end++;
        }
        return level.subList(Math.max(0, start), end);
    }

    private List<Piece> beforeUnfinishedItem(List<Piece> from) {
        int end = 0;
        for (int i = 1; i < from.size() && from.get(i).first < here; i++) {
            end = JOIN_WORDS.contains(from.get(i).type) && !JOIN_WORDS.contains(from.get(i - 1).type) ? i : end;
        }
        return from.subList(0, end);
    }

    /** The items as text, with TRUE for each join's condition, which adds no names and may be unfinished. */
    private String items(List<Piece> from) {
        StringBuilder items = new StringBuilder();
        boolean inCondition = false;
        for (Piece piece : from.subList(Math.min(1, from.size()), from.size())) {
            inCondition = piece.type == ON || (inCondition && !JOIN_WORDS.contains(piece.type));
            boolean adjacent = tokens.get(piece.first - 1).getStopIndex() + 1
                    == tokens.get(piece.first).getStartIndex();
            items.append(piece.type == ON ? " ON TRUE " : inCondition ? "" : (adjacent ? "" : " ") + textOf(piece));
        }
        return items.toString();
    }

    private List<Piece> pieces(int start) {
        List<Piece> pieces = new ArrayList<>();
        int i = start;
        while (i < tokens.size() && typeAt(i) != SEMICOLON && typeAt(i) != CLOSE) {
            int last = Brackets.opens(tokens.get(i)) ? Math.min(closing(i), tokens.size() - 1) : i;
            pieces.add(new Piece(typeAt(i), i, last));
            i = last + 1;
        }
        return pieces;
    }

    /** The index of the matching token. A call that is not closed yet ends before the next FROM. */
    private int closing(int open) {
        if (closers[open] > 0) {
            return closers[open];
        }
        int end = Math.max(open + 1, here);
        while (end < tokens.size() && typeAt(end) != SEMICOLON && (typeAt(end) != FROM || typeAt(open) == QUERY_OPEN)) {
            end++;
        }
        return typeAt(end) == FROM ? end - 1 : end;
    }

    private String textOf(Piece piece) {
        return Syntax.text(tokens.get(piece.first), tokens.get(piece.last));
    }

    private int typeAt(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index).getType() : Token.EOF;
    }
}
