package dev.coppice.sql.analysis.expression;

import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Collation;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.ConstantContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LimitContext;
import dev.coppice.sql.grammar.GoogleSqlParser.OrderByContext;
import dev.coppice.sql.grammar.GoogleSqlParser.OrderingContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SortKeyContext;
import dev.coppice.sql.parse.QuotedText;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Analyzes ORDER BY and LIMIT, and the ordinals that ORDER BY and GROUP BY accept. */
public final class OrderByAnalyzer {
    private OrderByAnalyzer() {}

    /** Keys in a call or a window, where a number is only a number. */
    static List<SortKey> keys(OrderByContext node, Scope scope) {
        return node.sortKey().stream()
                .map(key -> key(key, ExpressionAnalyzer.analyze(key.expression(), scope), scope))
                .toList();
    }

    /** Keys of a query, where a number stands for one of these columns. */
    public static List<SortKey> keys(OrderByContext node, List<? extends Expr> columns, Scope scope) {
        List<SortKey> keys = new ArrayList<>();
        for (SortKeyContext key : node.sortKey()) {
            OptionalInt index = ordinal(key.expression(), columns.size(), "ORDER BY");
            if (index.isEmpty() && ExpressionAnalyzer.unwrap(key.expression()) instanceof ConstantContext) {
                throw Syntax.error(key, "Cannot ORDER BY literal values");
            }
            keys.add(key(
                    key,
                    index.isPresent()
                            ? Operand.of(columns.get(index.getAsInt()))
                            : ExpressionAnalyzer.analyze(key.expression(), scope),
                    scope));
        }
        return keys;
    }

    /** The index from 0 of the column that the node stands for, if it is an integer. */
    public static OptionalInt ordinal(ExpressionContext node, int columns, String clause) {
        Token token = LiteralAnalyzer.numberToken(node);
        if (token == null
                || !(LiteralAnalyzer.number("", token).expr() instanceof Literal literal
                        && literal.value() instanceof Long number)) {
            return OptionalInt.empty();
        }
        if (number < 1 || number > columns) {
            throw Syntax.error(node, clause + " is out of SELECT column number range: " + number);
        }
        return OptionalInt.of((int) (number - 1));
    }

    private static SortKey key(SortKeyContext node, Operand value, Scope scope) {
        Operand sorted = node.COLLATE() == null
                ? value
                : Syntax.at(node, () -> collated(value, node.STRING_LITERAL().getSymbol(), scope));
        return key(Collation.sortKey(sorted), node.ordering(), node);
    }

    private static Operand collated(Operand value, Token collation, Scope scope) {
        Operand name = Operand.literal(Literal.of(QuotedText.string(collation)));
        return Functions.get(Collation.FUNCTION).call(List.of(value, name), false, scope);
    }

    public static SortKey key(Expr value, OrderingContext ordering, ParserRuleContext node) {
        if (!value.type().isOrderable()) {
            throw Syntax.error(
                    node,
                    "ORDER BY does not support expressions of type "
                            + value.type().sql());
        }
        boolean descending = ordering.DESC() != null;
        return new SortKey(value, descending, ordering.NULLS() == null ? !descending : ordering.FIRST() != null);
    }

    public static Rel sort(Relation input, OrderByContext node, Scope outer) {

        return new Rel.Sort(
                input.plan(), keys(node, input.names().star(), outer.nested(input.names(), "ORDER BY clause")));
    }

    public static Rel limit(Rel input, LimitContext node, Scope scope) {
        return new Rel.Limit(
                input,
                LiteralAnalyzer.count(node.count, scope, "LIMIT"),
                node.skip == null ? 0 : LiteralAnalyzer.count(node.skip, scope, "OFFSET"));
    }
}
