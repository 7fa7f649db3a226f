package dev.coppice.sql.editor;

import dev.coppice.sql.grammar.GoogleSqlLexer;
import dev.coppice.sql.grammar.GoogleSqlParser.BinaryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ColumnTypeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ComparisonContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NamedSourceContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ParenthesizedContext;
import dev.coppice.sql.grammar.GoogleSqlParser.PrimaryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.RoutineHeaderContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TablePathContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TypeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnaryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnnestContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Which neighbours on a line the formatter parts with a space. */
final class Spacing {
    private Spacing() {}

    static boolean isSpaced(TerminalNode left, TerminalNode right) {
        int before = left.getSymbol().getType();
        int after = right.getSymbol().getType();
        if (left.getParent() instanceof UnaryContext) {
            // Two minus signs would start a comment.
            return before == GoogleSqlLexer.MINUS && after == GoogleSqlLexer.MINUS;
        }
        return !clingsToNext(left, before) && !clingsToPrevious(right, after, before);
    }

    private static boolean clingsToNext(TerminalNode node, int type) {
        return switch (type) {
            case GoogleSqlLexer.OPEN, GoogleSqlLexer.QUERY_OPEN, GoogleSqlLexer.OPEN_BRACKET, GoogleSqlLexer.DOT ->
                true;
            case GoogleSqlLexer.MINUS -> node.getParent() instanceof TablePathContext;
            case GoogleSqlLexer.LESS -> !(node.getParent() instanceof ComparisonContext);
            default -> false;
        };
    }

    private static boolean clingsToPrevious(TerminalNode node, int type, int previousType) {
        ParseTree parent = node.getParent();
        return switch (type) {
            case GoogleSqlLexer.CLOSE,
                    GoogleSqlLexer.CLOSE_BRACKET,
                    GoogleSqlLexer.DOT,
                    GoogleSqlLexer.COMMA,
                    GoogleSqlLexer.SEMICOLON -> true;
            case GoogleSqlLexer.MINUS, GoogleSqlLexer.STAR -> parent instanceof TablePathContext;
            case GoogleSqlLexer.LESS, GoogleSqlLexer.LESS_GREATER -> !(parent instanceof ComparisonContext);
            case GoogleSqlLexer.GREATER ->
                parent instanceof BinaryContext
                        ? node.equals(parent.getChild(2))
                        : !(parent instanceof ComparisonContext);
            case GoogleSqlLexer.OPEN_BRACKET -> !node.equals(parent.getChild(0));
            case GoogleSqlLexer.QUERY_OPEN -> previousType == GoogleSqlLexer.ARRAY;
            case GoogleSqlLexer.OPEN -> opensArguments(node);
            default -> false;
        };
    }

    private static boolean opensArguments(TerminalNode open) {
        ParseTree parent = open.getParent();
        return parent instanceof PrimaryContext
                ? !(parent instanceof ParenthesizedContext)
                : parent instanceof UnnestContext
                        || parent instanceof NamedSourceContext
                        || parent instanceof TypeContext
                        || parent instanceof ColumnTypeContext
                        || parent instanceof RoutineHeaderContext;
    }
}
