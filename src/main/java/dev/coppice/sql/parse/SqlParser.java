package dev.coppice.sql.parse;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.grammar.GoogleSqlParser;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ScriptContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TypeContext;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Turns GoogleSQL text into a syntax tree, or throws its first syntax error. */
public final class SqlParser {
    /** In grammar rules. A parenthesis takes three, and a subquery about seven. */
    private static final int MAX_DEPTH = 900;

    private SqlParser() {}

    public static ScriptContext script(String text) {
        return parse(text, GoogleSqlParser::script);
    }

    public static QueryContext query(String text) {
        return parse(text, GoogleSqlParser::standaloneQuery).query();
    }

    public static ExpressionContext expression(String text) {
        return parse(text, GoogleSqlParser::standaloneExpression).expression();
    }

    public static TypeContext type(String text) {
        return parse(text, GoogleSqlParser::standaloneType).type();
    }

    /** Parses by any rule of the grammar. One that does not end in EOF ignores the text after its own. */
    public static <T> T parse(String text, Function<GoogleSqlParser, T> rule) {
        GoogleSqlParser parser = new DepthLimitedParser(text);
        parser.removeErrorListeners();
        parser.setErrorHandler(new BailErrorStrategy());
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        try {
            return rule.apply(parser);
        } catch (ParseCancellationException e) {
            if (e.getCause() instanceof RecognitionException cause) {
                throw SyntaxErrors.describe(cause, parser);
            }
            throw e;
        }
    }

    private static final class DepthLimitedParser extends GoogleSqlParser {
        private int depth;

        DepthLimitedParser(String text) {
            super(new CommonTokenStream(new ListTokenSource(SqlTokens.of(text))));
        }

        @Override
        public void enterRule(ParserRuleContext context, int state, int rule) {
            descend();
            super.enterRule(context, state, rule);
        }

        @Override
        public void exitRule() {
            depth--;
            super.exitRule();
        }

        @Override
        public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
            descend();
            super.enterRecursionRule(context, state, rule, precedence);
        }

        @Override
        public void unrollRecursionContexts(ParserRuleContext parent) {
            depth--;
            super.unrollRecursionContexts(parent);
        }

        private void descend() {
            if (++depth > MAX_DEPTH) {
                throw CoppiceException.invalidQuery("The query is nested too deeply")
                        .at(Syntax.position(getCurrentToken()));
            }
        }
    }
}
