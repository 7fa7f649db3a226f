package dev.coppice.sql.analysis.relation;

import dev.coppice.common.Names;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.SetOperatorContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Rel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;

/** Lines up the columns of a set operation's operands, for BY NAME and CORRESPONDING. */
final class ColumnsByName {
    private ColumnsByName() {}

    private enum Mode {
        STRICT,
        INNER,
        LEFT,
        FULL
    }

    /** The operands, each with the same names in the same order. Those that match by place stay as they are. */
    static List<AnalyzedQuery> align(
            SetOperatorContext node, List<AnalyzedQuery> operands, List<? extends ParserRuleContext> nodes) {
        if (node.NAME() == null && node.CORRESPONDING() == null) {
            if (node.side != null) {
                throw Syntax.error(
                        node,
                        node.side.getText().toUpperCase(Locale.ROOT)
                                + " in set operations cannot be used without BY NAME or CORRESPONDING");
            }
            return operands;
        }
        List<Map<String, Integer>> places = IntStream.range(0, operands.size())
                .mapToObj(i -> places(operands.get(i), nodes.get(i)))
                .toList();
        Mode mode = mode(node);
        List<String> names = node.identifierList() != null
                ? Syntax.names(node.identifierList().identifier())
                : sharedNames(mode, operands, places);
        if (names.isEmpty()) {
            throw Syntax.error(node, "Queries of the set operation do not have any columns in common");
        }
        check(mode, names, places, node);
        return IntStream.range(0, operands.size())
                .mapToObj(i -> select(operands.get(i), names, places.get(i)))
                .toList();
    }

    private static Mode mode(SetOperatorContext node) {
        if (node.side == null) {
            return node.NAME() != null || node.STRICT() != null ? Mode.STRICT : Mode.INNER;
        }
        return node.INNER() != null ? Mode.INNER : node.LEFT() != null ? Mode.LEFT : Mode.FULL;
    }

    private static Map<String, Integer> places(AnalyzedQuery operand, ParserRuleContext node) {
        Map<String, Integer> places = new HashMap<>();
        for (String name : operand.names()) {
            if (name.isEmpty() || operand.isValueTable()) {
                throw Syntax.error(
                        node, "Anonymous columns are not allowed in set operations that match columns by name");
            }
            if (places.put(Names.fold(name), places.size()) != null) {
                throw Syntax.error(
                        node,
                        "Duplicate column " + name + " is not allowed in set operations that match columns by name");
            }
        }
        return places;
    }

    private static List<String> sharedNames(
            Mode mode, List<AnalyzedQuery> operands, List<Map<String, Integer>> places) {
        Set<String> seen = new HashSet<>();
        return (mode == Mode.FULL ? operands : operands.subList(0, 1))
                .stream()
                        .flatMap(operand -> operand.names().stream())
                        .filter(name -> seen.add(Names.fold(name)))
                        .filter(name -> mode != Mode.INNER
                                || places.stream().allMatch(each -> each.containsKey(Names.fold(name))))
                        .toList();
    }

    private static void check(
            Mode mode, List<String> names, List<Map<String, Integer>> places, SetOperatorContext node) {
        for (String name : names) {
            Predicate<Map<String, Integer>> has = each -> each.containsKey(Names.fold(name));
            boolean present = switch (mode) {
                case STRICT, INNER -> places.stream().allMatch(has);
                case LEFT -> has.test(places.get(0));
                case FULL -> places.stream().anyMatch(has);
            };
            if (!present) {
                throw Syntax.error(
                        node, "Column " + name + " does not appear in every query of the set operation that needs it");
            }
        }
        if (mode == Mode.STRICT && places.stream().anyMatch(each -> each.size() != names.size())) {
            throw Syntax.error(node, "BY NAME requires all input queries to have identical column names");
        }
    }

    private static AnalyzedQuery select(AnalyzedQuery operand, List<String> names, Map<String, Integer> places) {
        List<Assignment> assignments = new ArrayList<>();
        List<Operand> columns = new ArrayList<>();
        for (String name : names) {
            Integer place = places.get(Names.fold(name));
            Operand value = place == null ? Operand.NULL : operand.columns().get(place);
            Assignment assignment = Assignment.of(name, value.expr());
            assignments.add(assignment);
            columns.add(AnalyzedQuery.stored(value, assignment.column()));
        }
        return new AnalyzedQuery(new Rel.Project(operand.plan(), assignments), columns, false);
    }
}
