package dev.coppice.sql.analysis.relation;

import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.expression.OrderByAnalyzer;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.grammar.GoogleSqlParser.ConstantContext;
import dev.coppice.sql.grammar.GoogleSqlParser.EmptyGroupingContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.GroupByContext;
import dev.coppice.sql.grammar.GoogleSqlParser.GroupingItemContext;
import dev.coppice.sql.grammar.GoogleSqlParser.GroupingKeyContext;
import dev.coppice.sql.grammar.GoogleSqlParser.GroupingSetsContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ParenthesizedContext;
import dev.coppice.sql.grammar.GoogleSqlParser.RollupOrCubeContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;

/** Reads a GROUP BY clause into keys and grouping sets. */
final class GroupByAnalyzer {
    private static final int MAX_SETS = 4096;

    private final GroupingKeys grouping;
    private final SelectList list;
    private final Scope scope;

    GroupByAnalyzer(GroupingKeys grouping, SelectList list, Scope scope) {
        this.grouping = grouping;
        this.list = list;
        this.scope = scope;
    }

    /** Adds the keys to the grouping, and gives its sets: none for a plain GROUP BY. */
    List<List<Integer>> analyze(GroupByContext node) {
        if (node.ALL() != null) {
            list.items.stream()
                    .filter(item -> !item.hasAggregate && !item.hasWindow && grouping.readsInput(item.operand.expr()))
                    .forEach(item -> keyOf(item, item.node));
            return List.of();
        }
        List<GroupingItemContext> items = node.groupingItem();
        if (items.stream()
                .allMatch(item -> item instanceof GroupingKeyContext || item instanceof EmptyGroupingContext)) {
            items.forEach(this::sets);
            return List.of();
        }
        List<List<Integer>> product = List.of(List.of());
        for (GroupingItemContext item : items) {
            product = product(product, sets(item), item);
        }
        return product;
    }

    private List<List<Integer>> sets(GroupingItemContext node) {
        if (node instanceof GroupingKeyContext key) {
            return List.of(keys(key.expression()));
        }
        if (node instanceof GroupingSetsContext sets) {
            List<List<Integer>> all = new ArrayList<>();
            for (GroupingItemContext item : sets.groupingItem()) {
                all.addAll(sets(item));
                checkCount(all.size(), item);
            }
            return all;
        }
        return node instanceof RollupOrCubeContext elements ? rollupOrCube(elements) : List.of(List.of());
    }

    private List<List<Integer>> rollupOrCube(RollupOrCubeContext node) {
        List<List<Integer>> sets = new ArrayList<>(List.of(List.of()));
        for (ExpressionContext element : node.expression()) {
            List<Integer> keys = keys(element);
            if (node.CUBE() != null) {
                sets = product(sets, List.of(keys, List.of()), node);
            } else {
                sets.add(0, union(sets.get(0), keys));
                checkCount(sets.size(), node);
            }
        }
        return sets;
    }

    private static List<List<Integer>> product(
            List<List<Integer>> left, List<List<Integer>> right, ParserRuleContext node) {
        checkCount(left.size() * right.size(), node);
        return left.stream()
                .flatMap(first -> right.stream().map(second -> union(first, second)))
                .toList();
    }

    private static List<Integer> union(List<Integer> first, List<Integer> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    private static void checkCount(int sets, ParserRuleContext node) {
        if (sets > MAX_SETS) {
            throw Syntax.error(node, "At most " + MAX_SETS + " grouping sets are allowed");
        }
    }

    /** A list in parentheses is several keys. */
    private List<Integer> keys(ExpressionContext node) {
        List<ExpressionContext> keys = ExpressionAnalyzer.unwrap(node) instanceof ParenthesizedContext tuple
                ? tuple.expression()
                : List.of(node);
        return keys.stream().map(this::key).distinct().toList();
    }

    private int key(ExpressionContext node) {
        OptionalInt ordinal = OrderByAnalyzer.ordinal(node, list.items.size(), "GROUP BY");
        String name = ExpressionAnalyzer.bareName(node);
        SelectItem item = ordinal.isPresent()
                ? list.items.get(ordinal.getAsInt())
                : name == null
                        ? null
                        : Syntax.at(node, () -> Optional.ofNullable(list.named(name)))
                                .orElse(null);
        if (item != null) {
            return keyOf(item, node);
        }
        Expr key = ExpressionAnalyzer.analyze(node, scope).expr();
        if (ExpressionAnalyzer.unwrap(node) instanceof ConstantContext) {
            throw Syntax.error(node, "Cannot GROUP BY literal values");
        }
        return grouping.addKey(key, node);
    }

    private int keyOf(SelectItem item, ParserRuleContext node) {
        if (item.hasAggregate || item.hasWindow) {
            throw Syntax.error(
                    node,
                    "Column " + node.getText() + " contains an " + (item.hasAggregate ? "aggregation" : "analytic")
                            + " function, which is not allowed in GROUP BY");
        }
        int index = grouping.addKey(item.operand.expr(), node);
        item.value = grouping.keys().get(index).column();
        return index;
    }
}
