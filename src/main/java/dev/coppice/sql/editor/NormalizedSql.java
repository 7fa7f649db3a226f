package dev.coppice.sql.editor;

import static dev.coppice.sql.grammar.GoogleSqlLexer.STRING_LITERAL;

import dev.coppice.common.Names;
import dev.coppice.sql.parse.SqlTokens;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;

/** Tells whether two texts are one statement, however it is laid out. */
public final class NormalizedSql {
    private NormalizedSql() {}

    /** The text without its spaces, comments, semicolons and backticks, and in one letter case outside strings. */
    public static String of(String sql) {
        return SqlTokens.of(sql).stream()
                .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL && token.getType() != Token.EOF)
                .map(token -> token.getType() == STRING_LITERAL
                        ? token.getText().replace('"', '\'')
                        : Names.fold(token.getText()).replaceAll("[`;]", ""))
                .collect(Collectors.joining());
    }
}
