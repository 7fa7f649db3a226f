package dev.coppice.sql.editor;

import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.ArgumentContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExtractContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionCallContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionNameContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IntervalContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NameContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryKeywordContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementKeywordContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TypeNameContext;
import dev.coppice.sql.parse.SqlTokens;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;

/** What the formatter writes in upper case: keywords, types, built-in functions and date parts. */
final class LetterCase {
    private LetterCase() {}

    static boolean isUpper(TerminalNode node) {
        ParseTree owner = node.getParent();
        if (owner instanceof QueryKeywordContext || owner instanceof StatementKeywordContext) {
            owner = owner.getParent();
        }
        if (!(owner instanceof IdentifierContext)) {
            return SqlTokens.isKeyword(node.getSymbol());
        }
        ParseTree use = owner.getParent();
        if (use instanceof FunctionNameContext) {
            return Functions.find(use.getText()).isPresent() || use.getText().matches("(?i)(safe_)?(offset|ordinal)");
        }
        return use instanceof NameContext name
                ? isDatePart(name)
                : use instanceof TypeNameContext || use instanceof IntervalContext;
    }

    private static boolean isDatePart(NameContext name) {
        ParserRuleContext whole = name;
        while (whole.getParent().getChildCount() == 1 && !(whole instanceof ArgumentContext)) {
            whole = whole.getParent();
        }
        if (whole.getParent() instanceof FunctionCallContext call) {
            ParserRuleContext argument = whole;
            return Functions.find(call.functionName().getText())
                    .filter(function -> IntStream.of(1, 2)
                            .anyMatch(i -> function.takesKeywordAt(i) && argument.equals(call.argument(i))))
                    .isPresent();
        }
        return whole.getParent() instanceof ExtractContext extract && whole.equals(extract.part);
    }
}
