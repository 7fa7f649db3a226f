package dev.coppice.sql.parse;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Position;
import dev.coppice.sql.grammar.GoogleSqlLexer;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SubqueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TablePathContext;
import java.util.List;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.tree.ParseTree;

/** Reads names, text and places from syntax trees. */
public final class Syntax {
    private Syntax() {}

    public static String name(IdentifierContext identifier) {
        Token token = identifier.getStart();
        return token.getType() == GoogleSqlLexer.QUOTED_IDENTIFIER ? QuotedText.string(token) : token.getText();
    }

    public static List<String> names(List<IdentifierContext> identifiers) {
        return identifiers.stream().map(Syntax::name).toList();
    }

    /** The parts of a {@code tablePath} or a {@code functionName}, split at its dots, inside backticks too. */
    public static List<String> path(ParserRuleContext path) {
        StringBuilder text = new StringBuilder();
        for (ParseTree child : path.children) {
            text.append(child instanceof IdentifierContext identifier ? name(identifier) : child.getText());
        }
        if (path.getStop().getType() == GoogleSqlLexer.STAR && text(path).endsWith(" *")) {
            throw error(path.getStop(), "Syntax error: Unexpected \"*\"");
        }
        // In alias.`a:b`, the colon is a column's.
        String domain = path.getChild(0) instanceof IdentifierContext first ? Names.domainOf(name(first)) : "";
        List<String> parts = Names.split(text.toString(), domain, '.');
        if (parts.contains("")) {
            throw error(path, "Invalid empty identifier in the name " + text);
        }
        return parts;
    }

    /** The alias of a table that is given none: its path's last identifier. A pair of backticks holds one, dots and all. */
    public static String implicitAlias(TablePathContext path) {
        List<String> parts = path(path);
        String last =
                path.getChild(path.getChildCount() - 1) instanceof IdentifierContext identifier ? name(identifier) : "";
        return last.contains(".") ? last : parts.get(parts.size() - 1);
    }

    /** The node as it was written, with its spaces and comments. */
    public static String text(ParserRuleContext node) {
        return text(node.getStart(), node.getStop());
    }

    public static String text(Token first, Token last) {
        return first.getInputStream().getText(Interval.of(first.getStartIndex(), last.getStopIndex()));
    }

    /** The place of a {@code ?} among all those of its text, from 0. */
    public static int parameterIndex(Token questionMark) {
        return ((SqlTokens.PositionalParameter) questionMark).ordinal;
    }

    /** The query within any number of parentheses. */
    public static QueryContext inside(SubqueryContext node) {
        return node.query() != null ? node.query() : inside(node.subquery());
    }

    public static Position position(Token token) {
        return new Position(token.getLine(), token.getCharPositionInLine() + 1);
    }

    public static Position position(ParserRuleContext node) {
        return position(node.getStart());
    }

    public static CoppiceException error(ParserRuleContext node, String message) {
        return error(node.getStart(), message);
    }

    public static CoppiceException error(Token token, String message) {
        return CoppiceException.invalidQuery(message).at(position(token));
    }

    public static CoppiceException notSupported(ParserRuleContext node, String feature) {
        return CoppiceException.notSupported(feature).at(position(node));
    }

    /** Does some work, and places at this node any error of it that has no place yet. */
    public static <T> T at(ParserRuleContext node, Supplier<T> work) {
        try {
            return work.get();
        } catch (CoppiceException e) {
            throw e.at(position(node));
        }
    }

    /** Applies a rule that requests share, and reports its refusal as a fault of the statement at this node. */
    public static void check(ParserRuleContext node, Runnable rule) {
        checked(node, () -> {
            rule.run();
            return node;
        });
    }

    /** The same for a rule that gives a value. */
    public static <T> T checked(ParserRuleContext node, Supplier<T> rule) {
        try {
            return rule.get();
        } catch (CoppiceException e) {
            throw e.inStatement().at(position(node));
        }
    }
}
