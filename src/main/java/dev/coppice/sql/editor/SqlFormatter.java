package dev.coppice.sql.editor;

import dev.coppice.sql.grammar.GoogleSqlLexer;
import dev.coppice.sql.grammar.GoogleSqlParser.ScriptContext;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.parse.SqlTokens;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ErrorNode;
import org.antlr.v4.runtime.tree.IterativeParseTreeWalker;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.ParseTreeListener;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Lays out a script. It changes only whitespace and the letter case of keywords, and keeps every comment. */
public final class SqlFormatter {
    private static final String INDENT = "  ";
    private static final int MAX_INDENT = 24;
    private static final int NO_BREAK = -1;

    private final List<? extends Token> tokens;
    private final LineBreaks breaks;

    private final StringBuilder out = new StringBuilder();

    /** The indent of the line that each token is on. */
    private final int[] indents;

    private int indent;
    private int nextIndent = NO_BREAK;
    private boolean blankLine;
    private int written;
    private @Nullable TerminalNode previous;

    private SqlFormatter(String text) {
        tokens = SqlTokens.of(text);
        breaks = new LineBreaks(tokens);
        indents = new int[tokens.size()];
    }

    /** Throws the first syntax error of text that has one. */
    public static String format(String text) {
        ScriptContext script = SqlParser.script(text);
        SqlFormatter formatter = new SqlFormatter(text);
        new IterativeParseTreeWalker().walk(formatter.new Listener(), script);
        return formatter.out.toString().strip() + "\n";
    }

    private final class Listener implements ParseTreeListener {
        @Override
        public void enterEveryRule(ParserRuleContext node) {
            if (node.getChildCount() > 0) {
                plan(node, node.getStart());
                breaks.enter(node);
            }
        }

        @Override
        public void visitTerminal(TerminalNode node) {
            plan(node, node.getSymbol());
            write(node);
        }

        @Override
        public void exitEveryRule(ParserRuleContext node) {}

        @Override
        public void visitErrorNode(ErrorNode node) {}
    }

    /** Of the nodes that start at one token, the outermost with a rule decides. */
    private void plan(ParseTree node, Token first) {
        LineBreaks.Break found = nextIndent == NO_BREAK ? breaks.before(node, first) : null;
        if (found != null) {
            nextIndent = indents[found.anchor().getTokenIndex()] + found.depth();
            blankLine = node.getParent() instanceof ScriptContext;
        }
    }

    private void write(TerminalNode node) {
        Token token = node.getSymbol();
        while (written < token.getTokenIndex()) {
            writeComment(tokens.get(written));
        }
        if (token.getType() == Token.EOF) {
            return;
        }
        if (nextIndent != NO_BREAK) {
            newLine();
        } else if (previous != null && (Spacing.isSpaced(previous, node) || followsComment())) {
            out.append(' ');
        }
        out.append(LetterCase.isUpper(node) ? token.getText().toUpperCase(Locale.ROOT) : token.getText());
        indents[written++] = indent;
        nextIndent = NO_BREAK;
        previous = node;
    }

    private boolean followsComment() {
        return tokens.get(written - 1).getType() == GoogleSqlLexer.COMMENT;
    }

    /** A comment stays at the end of its line, or on a line of its own. */
    private void writeComment(Token comment) {
        boolean ownLine = written == 0 || comment.getLine() > lastLine(tokens.get(written - 1));
        boolean endsLine =
                !comment.getText().startsWith("/*") || tokens.get(written + 1).getLine() > lastLine(comment);
        if (nextIndent == NO_BREAK && (ownLine || endsLine)) {
            nextIndent = previous == null ? 0 : indent + 1;
        }
        if (ownLine) {
            newLine();
        } else {
            out.append(' ');
        }
        out.append(comment.getText().stripTrailing());
        written++;
    }

    private static long lastLine(Token token) {
        return token.getLine()
                + token.getText().chars().filter(character -> character == '\n').count();
    }

    private void newLine() {
        indent = Math.min(nextIndent, MAX_INDENT);
        out.append(blankLine ? "\n\n" : "\n").append(INDENT.repeat(indent));
        blankLine = false;
    }
}
