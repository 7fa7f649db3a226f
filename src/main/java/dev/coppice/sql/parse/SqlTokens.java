package dev.coppice.sql.parse;

import static dev.coppice.sql.grammar.GoogleSqlLexer.CLOSE;
import static dev.coppice.sql.grammar.GoogleSqlLexer.CLOSE_BRACKET;
import static dev.coppice.sql.grammar.GoogleSqlLexer.DOT;
import static dev.coppice.sql.grammar.GoogleSqlLexer.FLOAT_LITERAL;
import static dev.coppice.sql.grammar.GoogleSqlLexer.IDENTIFIER;
import static dev.coppice.sql.grammar.GoogleSqlLexer.INTEGER_LITERAL;
import static dev.coppice.sql.grammar.GoogleSqlLexer.QUESTION_MARK;
import static dev.coppice.sql.grammar.GoogleSqlLexer.QUOTED_IDENTIFIER;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.sql.grammar.GoogleSqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** Cuts text into tokens, with the rules that depend on a token's neighbours. Any text can be cut. */
public final class SqlTokens {
    public static final int MAX_LENGTH = 1024 * 1024;

    private final GoogleSqlLexer lexer;
    private final List<CommonToken> tokens = new ArrayList<>();
    private int questionMarks;

    /** A {@code ?}, which knows how many came before it. */
    static final class PositionalParameter extends CommonToken {
        final int ordinal;

        PositionalParameter(Token token, int ordinal) {
            super(token);
            this.ordinal = ordinal;
        }
    }

    private SqlTokens(String text) {
        lexer = new GoogleSqlLexer(CharStreams.fromString(text));
    }

    /** All but whitespace, ending in EOF. Comments are on the hidden channel, and indexes count code points. */
    public static List<? extends Token> of(String text) {
        if (text.length() > MAX_LENGTH) {
            throw CoppiceException.invalid("The query is too large. The maximum standard SQL query length is "
                    + "1024.00K characters, including comments and white space characters.");
        }
        List<CommonToken> tokens = new SqlTokens(text).readAll();
        QueryParentheses.mark(tokens);
        return tokens;
    }

    public static boolean isKeyword(Token token) {
        String literal = GoogleSqlLexer.VOCABULARY.getLiteralName(token.getType());
        return literal != null && Character.isLetter(literal.charAt(1));
    }

    /** Whether it can stand as a name: an identifier, or a keyword that is not reserved. */
    public static boolean isName(Token token) {
        return token.getType() == IDENTIFIER
                || token.getType() == QUOTED_IDENTIFIER
                || (isKeyword(token)
                        && !Names.RESERVED_WORDS.contains(token.getText().toUpperCase(Locale.ROOT)));
    }

    private List<CommonToken> readAll() {
        CommonToken token;
        do {
            token = (CommonToken) lexer.nextToken();
            token.setTokenIndex(tokens.size());
            adjustToPath(token);
            tokens.add(token.getType() == QUESTION_MARK ? new PositionalParameter(token, questionMarks++) : token);
        } while (token.getType() != Token.EOF);
        return tokens;
    }

    /** Inside a path, a dot starts no number and any word is a name: {@code my-project-1.d.2024_sales.order}. */
    private void adjustToPath(CommonToken token) {
        if (tokens.isEmpty()) {
            return;
        }
        Token previous = tokens.get(tokens.size() - 1);
        boolean followsDot = previous.getType() == DOT && previous.getStopIndex() + 1 == token.getStartIndex();
        int wordLength = followsDot ? wordLengthAt(token.getStartIndex()) : 0;
        if (wordLength > 0) {
            recut(token, IDENTIFIER, wordLength);
        } else if (token.getType() == FLOAT_LITERAL) {
            String text = token.getText();
            if (text.startsWith(".") && endsOperand(previous)) {
                recut(token, DOT, 1);
            } else if (text.endsWith(".")
                    && previous.getType() == GoogleSqlLexer.MINUS
                    && (wordLengthAt(lexer.getCharIndex()) > 0 || characterAt(lexer.getCharIndex()) == '`')) {
                recut(token, INTEGER_LITERAL, text.length() - 1);
            }
        }
    }

    private static boolean endsOperand(Token token) {
        return isName(token) || token.getType() == CLOSE || token.getType() == CLOSE_BRACKET;
    }

    private void recut(CommonToken token, int type, int length) {
        token.setType(type);
        token.setStopIndex(token.getStartIndex() + length - 1);
        lexer.getInputStream().seek(token.getStartIndex() + length);
        lexer.setLine(token.getLine());
        lexer.setCharPositionInLine(token.getCharPositionInLine() + length);
        lexer._hitEOF = false;
    }

    private int wordLengthAt(int start) {
        int end = start;
        while (isWordCharacter(characterAt(end))) {
            end++;
        }
        return end - start;
    }

    private int characterAt(int index) {
        int distance = index - lexer.getCharIndex();
        return lexer.getInputStream().LA(distance < 0 ? distance : distance + 1);
    }

    private static boolean isWordCharacter(int character) {
        return character == '_' || (character < 128 && Character.isLetterOrDigit(character));
    }
}
