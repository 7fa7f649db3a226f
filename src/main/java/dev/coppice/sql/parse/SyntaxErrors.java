package dev.coppice.sql.parse;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.grammar.GoogleSqlLexer;
import dev.coppice.sql.grammar.GoogleSqlParser;
import dev.coppice.sql.grammar.GoogleSqlParser.NamedQueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ParenthesizedContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetOperatorContext;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Puts a parser's failure into BigQuery's words. */
final class SyntaxErrors {
    private static final int MAX_QUOTED_LENGTH = 50;

    private SyntaxErrors() {}

    static CoppiceException describe(RecognitionException failure, Parser parser) {
        Token token = failure.getOffendingToken();
        parser.getTokenStream().seek(token.getTokenIndex());
        Token previous = Objects.requireNonNullElse(parser.getTokenStream().LT(-1), token);
        String feature = unbuiltSyntax(previous, token, parser.getTokenStream());
        if (!feature.isEmpty()) {
            return CoppiceException.notSupported(feature).at(Syntax.position(token));
        }
        if (token.getType() == GoogleSqlLexer.OPEN_BRACKET
                && (previous.getType() == GoogleSqlLexer.FROM || previous.getType() == GoogleSqlLexer.JOIN)) {
            return Syntax.error(
                    token,
                    "Syntax error: Unexpected \"[\". If this is a table identifier, escape the name with `, e.g. `table.name` rather than [table.name].");
        }
        if (token.getType() == GoogleSqlLexer.QUERY_OPEN && takesArguments(previous)) {
            return Syntax.error(
                    token,
                    "Each function argument is an expression, not a query; to use a query as an "
                            + "expression, the query must be wrapped with additional parentheses to make it a scalar "
                            + "subquery expression");
        }
        if (previous.getType() == GoogleSqlLexer.SELECT && token.getType() == GoogleSqlLexer.FROM) {
            return Syntax.error(token, "Syntax error: SELECT list must not be empty");
        }
        if (previous.getType() == GoogleSqlLexer.COMMA
                && token.getType() == GoogleSqlLexer.SELECT
                && failure.getCtx().getParent() instanceof NamedQueryContext) {
            return Syntax.error(
                    token, "Syntax error: Trailing comma after the WITH clause before the main query is not allowed");
        }
        return Syntax.error(token, "Syntax error: " + complaint(token, failure));
    }

    private static boolean takesArguments(Token token) {
        return SqlTokens.isName(token)
                || Set.of("UNNEST", "CAST", "SAFE_CAST", "IF", "STRUCT")
                        .contains(token.getText().toUpperCase(Locale.ROOT));
    }

    /** The name of the part of BigQuery's grammar that starts here, if the grammar lacks it. */
    private static String unbuiltSyntax(Token previous, Token token, TokenStream tokens) {
        String word = token.getText().toUpperCase(Locale.ROOT);
        String pair = previous.getText().toUpperCase(Locale.ROOT) + " " + word;
        if (word.equals("MATCH_RECOGNIZE") || pair.equals("MATCH_RECOGNIZE (")) {
            return "MATCH_RECOGNIZE";
        } else if (pair.equals("WITH DIFFERENTIAL_PRIVACY") || pair.equals("WITH AGGREGATION_THRESHOLD")) {
            return "SELECT " + pair;
        } else if (pair.equals("|> CALL") || pair.equals("|> WITH") || pair.equals("|> WINDOW")) {
            return "The pipe operator " + word;
        } else if (word.equals("(")
                && tokens.LT(-3) != null
                && tokens.LA(-2) == GoogleSqlLexer.DOT
                && tokens.LA(-3) == GoogleSqlLexer.CLOSE) {
            return "A chained function call";
        }
        return word.equals("NATURAL") ? "NATURAL JOIN" : "";
    }

    private static String complaint(Token token, RecognitionException failure) {
        return switch (token.getType()) {
            case GoogleSqlLexer.ILLEGAL_CHARACTER ->
                illegalCharacter(token.getText().codePointAt(0));
            case GoogleSqlLexer.LABEL ->
                "Unexpected \":\" after " + token.getText().replace(":", "").strip();
            case GoogleSqlLexer.UNCLOSED_COMMENT -> "Unclosed comment";
            case GoogleSqlLexer.UNCLOSED_IDENTIFIER -> "Unclosed identifier literal";
            case GoogleSqlLexer.UNCLOSED_STRING -> unclosedString(token.getText());
            case GoogleSqlLexer.DIGITS_THEN_LETTERS -> "Missing whitespace between literal and alias";
            default -> {
                String expected = failure instanceof NoViableAltException choice
                                && !choice.getStartToken().equals(token)
                        ? ""
                        : expectation(failure);
                yield expected.isEmpty()
                        ? "Unexpected " + name(token)
                        : "Expected " + expected + " but got " + name(token);
            }
        };
    }

    private static String unclosedString(String text) {
        boolean triple = text.matches("(?is)[rb]*('''|\"\"\").*");
        boolean bytes = text.matches("(?is)r?b.*");
        return "Unclosed " + (triple ? "triple-quoted " : "") + (bytes ? "bytes" : "string") + " literal";
    }

    private static String illegalCharacter(int codePoint) {
        String complaint = "Illegal input character \"" + Character.toString(codePoint) + "\"";
        if (codePoint > ' ' && codePoint < 127) {
            return complaint;
        }
        String name =
                Objects.toString(Character.getName(codePoint), "unassigned").toLowerCase(Locale.ROOT);
        String advice = PastedCharacters.original(codePoint)
                .map(original -> switch (original) {
                    case "" -> "; delete it";
                    case " " -> "; type an ordinary space instead";
                    default -> "; type " + original + " instead";
                })
                .orElse("");
        return complaint + String.format(Locale.ROOT, " (U+%04X, %s)", codePoint, name) + advice;
    }

    /** What alone could have come, or nothing where there were many choices. */
    private static String expectation(RecognitionException failure) {
        IntervalSet expected = failure.getExpectedTokens();
        if (expected.contains(Token.EOF)) {
            return "end of input";
        }
        if (failure.getCtx() instanceof ParenthesizedContext list) {
            return list.expression(1) == null ? "\",\"" : "\")\" or \",\"";
        }
        if (failure.getCtx() instanceof SetOperatorContext && expected.contains(GoogleSqlLexer.UNION)) {
            return "keyword JOIN";
        }
        if (expected.size() > 3) {
            return "";
        }
        return String.join(
                " or ",
                expected.toList().stream().map(SyntaxErrors::name).distinct().toList());
    }

    private static String name(int type) {
        String literal = GoogleSqlParser.VOCABULARY.getLiteralName(
                type == GoogleSqlLexer.QUERY_OPEN ? GoogleSqlLexer.OPEN : type);
        if (literal == null) {
            return GoogleSqlParser.VOCABULARY
                    .getSymbolicName(type)
                    .toLowerCase(Locale.ROOT)
                    .replace('_', ' ');
        }
        String text = literal.substring(1, literal.length() - 1);
        return Character.isLetter(text.charAt(0)) ? "keyword " + text : "\"" + text + "\"";
    }

    private static String name(Token token) {
        String text = token.getText();
        String shown = text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
        return switch (token.getType()) {
            case Token.EOF -> "end of script";
            case GoogleSqlLexer.STRING_LITERAL, GoogleSqlLexer.BYTES_LITERAL -> name(token.getType()) + " " + shown;
            case GoogleSqlLexer.QUOTED_IDENTIFIER -> "identifier " + shown;
            case GoogleSqlLexer.FLOAT_LITERAL -> "floating point literal \"" + shown + "\"";
            case GoogleSqlLexer.IDENTIFIER,
                    GoogleSqlLexer.INTEGER_LITERAL,
                    GoogleSqlLexer.NAMED_PARAMETER,
                    GoogleSqlLexer.SYSTEM_VARIABLE -> name(token.getType()) + " \"" + shown + "\"";
            default -> name(token.getType());
        };
    }
}
