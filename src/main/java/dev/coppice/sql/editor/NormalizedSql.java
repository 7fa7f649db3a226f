package dev.coppice.sql.editor;

import static dev.coppice.sql.grammar.GoogleSqlLexer.BYTES_LITERAL;
import static dev.coppice.sql.grammar.GoogleSqlLexer.FLOAT_LITERAL;
import static dev.coppice.sql.grammar.GoogleSqlLexer.INTEGER_LITERAL;
import static dev.coppice.sql.grammar.GoogleSqlLexer.NAMED_PARAMETER;
import static dev.coppice.sql.grammar.GoogleSqlLexer.STRING_LITERAL;

import dev.coppice.common.Names;
import dev.coppice.sql.parse.SqlTokens;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/** Tells whether two texts are one statement, however it is laid out. */
public final class NormalizedSql {
    private NormalizedSql() {}

    /** The text without its spaces, comments, semicolons and backticks, and in one letter case outside strings. */
    public static String of(String sql) {
        return tokens(sql)
                .map(token -> token.getType() == STRING_LITERAL
                        ? token.getText().replace('"', '\'')
                        : Names.fold(token.getText()).replaceAll("[`;]", ""))
                .collect(Collectors.joining());
    }

    /** The same for statements that differ only in their literals and parameters. Names keep their letter case. */
    public static String withoutValues(String sql) {
        return tokens(sql)
                .filter(token -> !token.getText().equals(";"))
                .map(token -> switch (token.getType()) {
                    case STRING_LITERAL, BYTES_LITERAL, INTEGER_LITERAL, FLOAT_LITERAL, NAMED_PARAMETER -> "?";
                    default -> SqlTokens.isKeyword(token) ? Names.fold(token.getText()) : token.getText();
                })
                .collect(Collectors.joining(" "));
    }

    private static Stream<? extends Token> tokens(String sql) {
        return SqlTokens.of(sql).stream()
                .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL && token.getType() != Token.EOF);
    }
}
