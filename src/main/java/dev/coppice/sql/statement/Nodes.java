package dev.coppice.sql.statement;

import dev.coppice.sql.grammar.GoogleSqlParser.ParenthesizedContext;
import java.util.Locale;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Reads simple shapes out of syntax trees. */
public final class Nodes {
    private Nodes() {}

    /** The node of this kind that is all there is to an expression, but for parentheses. */
    public static <T> @Nullable T only(ParseTree node, Class<T> kind) {
        if (kind.isInstance(node)) {
            return kind.cast(node);
        }
        if (node instanceof ParenthesizedContext group && group.expression().size() == 1) {
            return only(group.expression(0), kind);
        }
        return node.getChildCount() == 1 ? only(node.getChild(0), kind) : null;
    }

    /** Spells out a rule that is made of keywords alone. */
    static String keywords(ParserRuleContext node) {
        return node.children.stream()
                .map(word -> word.getText().toUpperCase(Locale.ROOT))
                .collect(Collectors.joining(" "));
    }
}
