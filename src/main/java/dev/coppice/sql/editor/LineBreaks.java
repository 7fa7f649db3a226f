package dev.coppice.sql.editor;

import dev.coppice.sql.grammar.GoogleSqlLexer;
import dev.coppice.sql.grammar.GoogleSqlParser.CandidatesContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CaseBranchContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CaseExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FrameContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FromClauseContext;
import dev.coppice.sql.grammar.GoogleSqlParser.GroupByContext;
import dev.coppice.sql.grammar.GoogleSqlParser.InsertContext;
import dev.coppice.sql.grammar.GoogleSqlParser.KeywordSubqueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LayoutContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LogicalContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NamedQueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.OrderByContext;
import dev.coppice.sql.grammar.GoogleSqlParser.PipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QuerySourceContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ScalarSubqueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ScriptContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SelectContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SelectItemContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SelectListContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StepsContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ValueRowContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WindowClauseContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WindowContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WithClauseContext;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Where the formatter starts new lines. */
final class LineBreaks {
    /** A subquery, a CASE or a condition up to this many characters stays on its line. */
    private static final int SHORT = 50;

    /** Parentheses around more than this are opened up. */
    private static final int LONG = 80;

    private static final Set<Integer> STATEMENT_CLAUSES = Set.of(
            GoogleSqlLexer.PARTITION,
            GoogleSqlLexer.CLUSTER,
            GoogleSqlLexer.OPTIONS,
            GoogleSqlLexer.SET,
            GoogleSqlLexer.WHERE,
            GoogleSqlLexer.VALUES,
            GoogleSqlLexer.USING,
            GoogleSqlLexer.WHEN,
            GoogleSqlLexer.ON);

    /** A new line, indented by {@code depth} more than the line that the anchor is on. */
    record Break(Token anchor, int depth) {
        Break(ParserRuleContext anchor, int depth) {
            this(anchor.getStart(), depth);
        }
    }

    private final List<? extends Token> tokens;

    /** The width of all the tokens before each one. A comment counts as long, so that it is never run together. */
    private final int[] widths;

    /** For each token, the index of the innermost opening bracket around it, or else 0. */
    private final int[] openers;

    /** For each opening bracket, the index of its closing one. */
    private final int[] closers;

    private int flatUntil = -1;

    LineBreaks(List<? extends Token> tokens) {
        this.tokens = tokens;
        widths = new int[tokens.size() + 1];
        openers = new int[tokens.size()];
        closers = Brackets.closers(tokens);
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            int length = token.getStopIndex() - token.getStartIndex() + 1;
            widths[i + 1] = widths[i] + (token.getType() == GoogleSqlLexer.COMMENT ? LONG : length + 1);
            if (i > 0) {
                int around = openers[i - 1];
                openers[i] = closers[i - 1] > 0 ? i - 1 : closers[around] == i - 1 ? openers[around] : around;
            }
        }
    }

    void enter(ParserRuleContext node) {
        boolean mayStayFlat = node instanceof ScalarSubqueryContext
                || node instanceof KeywordSubqueryContext
                || node instanceof CandidatesContext
                || node instanceof QuerySourceContext
                || node instanceof CaseExpressionContext
                || (node instanceof LogicalContext && !(node.getParent() instanceof LogicalContext));
        if (mayStayFlat && width(node.getStart(), node.getStop()) <= SHORT) {
            flatUntil = Math.max(flatUntil, node.getStop().getTokenIndex());
        }
    }

    /** The break before a node whose first token is given, if it has one. */
    @Nullable
    Break before(ParseTree node, Token first) {
        if (!(node.getParent() instanceof ParserRuleContext parent) || first.getTokenIndex() <= flatUntil) {
            return null;
        }
        if (parent instanceof StepsContext && node instanceof StepContext) {
            return new Break(parent.getParent(), 1);
        }
        if (parent instanceof SelectListContext list && node instanceof SelectItemContext) {
            return list.selectItem(1) == null ? null : new Break(parent.getParent(), 1);
        }
        if (first.equals(parent.getStart())) {
            return null;
        }
        if (startsClause(parent, node, first)) {
            return new Break(parent, 0);
        }
        if (isIndented(parent, node, first)) {
            return new Break(parent, 1);
        }
        return inBrackets(parent, node, first);
    }

    private boolean startsClause(ParserRuleContext parent, ParseTree node, Token first) {
        int type = first.getType();
        if (parent instanceof QueryContext) {
            return !(node instanceof PipeContext);
        } else if (parent instanceof SelectContext) {
            return node instanceof TerminalNode
                    || node instanceof GroupByContext
                    || node instanceof WindowClauseContext;
        } else if (parent instanceof FromClauseContext) {
            return type != GoogleSqlLexer.COMMA;
        } else if (parent instanceof WithClauseContext with) {
            return node instanceof NamedQueryContext && !node.equals(with.namedQuery(0));
        } else if (parent instanceof ScriptContext) {
            return node instanceof StepContext;
        } else if (type == GoogleSqlLexer.CLOSE) {
            return tokens.get(openers[first.getTokenIndex()]).getType() == GoogleSqlLexer.QUERY_OPEN;
        }
        boolean endsSteps = type == GoogleSqlLexer.END || previous(first).getType() == GoogleSqlLexer.SEMICOLON;
        return node instanceof QueryContext
                ? previous(first).getType() != GoogleSqlLexer.QUERY_OPEN
                : endsSteps || (STATEMENT_CLAUSES.contains(type) && isLongStatement(parent));
    }

    private boolean isIndented(ParserRuleContext parent, ParseTree node, Token first) {
        return node instanceof QueryContext
                || node instanceof CaseBranchContext
                || (node instanceof ValueRowContext
                        && parent instanceof InsertContext insert
                        && insert.valueRow(1) != null)
                || (parent instanceof CaseExpressionContext && first.getType() == GoogleSqlLexer.ELSE)
                || (parent instanceof LogicalContext && node instanceof TerminalNode);
    }

    private boolean isLongStatement(ParserRuleContext node) {
        ParserRuleContext statement = node instanceof LayoutContext ? node.getParent() : node;
        boolean isStatement =
                statement.getParent() instanceof StatementContext || statement.getParent() instanceof CreateContext;
        return isStatement && width(statement.getStart(), statement.getStop()) > SHORT;
    }

    /** A long list has an item on each line, and a long window a clause. */
    private @Nullable Break inBrackets(ParserRuleContext parent, ParseTree node, Token first) {
        int index = first.getTokenIndex();
        int open = openers[index];
        boolean isOwn = open >= parent.getStart().getTokenIndex() && open < index && closers[open] > 0;
        if (!isOwn
                || tokens.get(open).getType() == GoogleSqlLexer.QUERY_OPEN
                || width(tokens.get(open), tokens.get(closers[open])) <= LONG) {
            return null;
        }
        if (index == closers[open]) {
            return new Break(tokens.get(open), 0);
        }
        Token previous = previous(first);
        boolean startsItem = previous.getTokenIndex() == open
                || (parent instanceof WindowContext
                        ? node instanceof OrderByContext || node instanceof FrameContext
                        : previous.getType() == GoogleSqlLexer.COMMA);
        return startsItem ? new Break(tokens.get(open), 1) : null;
    }

    private int width(Token first, Token last) {
        return widths[last.getTokenIndex() + 1] - widths[first.getTokenIndex()];
    }

    private Token previous(Token token) {
        int index = token.getTokenIndex() - 1;
        while (tokens.get(index).getType() == GoogleSqlLexer.COMMENT) {
            index--;
        }
        return tokens.get(index);
    }
}
