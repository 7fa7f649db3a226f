package dev.coppice.sql.analysis.relation;

import dev.coppice.common.Names;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.expression.OperatorAnalyzer;
import dev.coppice.sql.analysis.expression.TypeResolver;
import dev.coppice.sql.analysis.scope.AnalysisState;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Namespace.Entry;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.FromClauseContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.JoinConditionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.JoinContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnnestSourceContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.Rel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Analyzes a FROM clause, joining its items from left to right. */
public final class JoinAnalyzer {
    private final List<JoinContext> joins;
    private final Scope outer;

    /** In {@code a JOIN b JOIN c ON x ON y}, the first join ends at y, and its right side is the second join. */
    private final Map<JoinContext, JoinConditionContext> lateConditions = new HashMap<>();

    /** A join's condition, and the names that it leaves. */
    private record Link(Expr condition, Namespace names) {}

    JoinAnalyzer(List<JoinContext> joins, Scope outer) {
        if (joins.size() > AnalysisState.MAX_DEPTH) {
            throw AnalysisState.tooDeep();
        }
        this.joins = joins;
        this.outer = outer;
        Deque<JoinContext> waiting = new ArrayDeque<>();
        for (JoinContext join : joins) {
            if (!isCross(join)
                    && (join.joinCondition(0) != null || !(join.fromItem().source() instanceof UnnestSourceContext))) {
                waiting.push(join);
            }
            for (JoinConditionContext condition : join.joinCondition()) {
                if (waiting.isEmpty()) {
                    throw Syntax.error(
                            condition,
                            (condition.ON() != null ? "ON" : "USING")
                                    + (isCross(join)
                                            ? " clause cannot be used with CROSS JOIN"
                                            : " clause has no JOIN that needs it"));
                }
                JoinContext owner = waiting.pop();
                if (!owner.equals(join)) {
                    lateConditions.put(owner, condition);
                }
            }
        }
    }

    public static Relation analyze(FromClauseContext node, Scope outer) {
        return new JoinAnalyzer(node.join(), outer).onto(FromItemAnalyzer.analyze(node.fromItem(), outer));
    }

    Relation onto(Relation first) {
        return onto(first, 0, joins.size());
    }

    private Relation onto(Relation first, int start, int end) {
        Relation relation = first;
        int next = start;
        while (next < end) {
            JoinContext node = joins.get(next++);
            JoinConditionContext late = lateConditions.get(node);
            if (late == null) {
                relation = joinItem(relation, node);
            } else {
                int after = joins.indexOf((JoinContext) late.getParent()) + 1;
                relation =
                        join(relation, onto(FromItemAnalyzer.analyze(node.fromItem(), outer), next, after), node, late);
                next = after;
            }
        }
        return relation;
    }

    private Relation joinItem(Relation left, JoinContext node) {
        Rel.Join.Kind kind = kind(node);
        JoinConditionContext condition = isCross(node) ? null : node.joinCondition(0);
        UnnestItem array = UnnestItem.of(node.fromItem(), outer.nested(left.names(), "UNNEST"));
        if (array != null && (kind == Rel.Join.Kind.INNER || kind == Rel.Join.Kind.LEFT)) {
            Link link = link(left.names(), array.names(), node, condition);
            return new Relation(array.joinedTo(left.plan(), link.condition, kind == Rel.Join.Kind.LEFT), link.names);
        }
        if (array != null
                && !Collections.disjoint(
                        ColumnReferences.of(List.of(array.array())), left.plan().columns())) {
            throw Syntax.error(node.fromItem(), "Array scan is not allowed with " + kind + " JOIN");
        }
        if (!isCross(node) && condition == null) {
            throw Syntax.error(node, kind + " JOIN must have an immediately following ON or USING clause");
        }
        return join(
                left,
                array != null ? array.alone() : FromItemAnalyzer.analyze(node.fromItem(), outer),
                node,
                condition);
    }

    private Relation join(Relation left, Relation right, JoinContext node, @Nullable JoinConditionContext condition) {
        Link link = link(left.names(), right.names(), node, condition);
        return new Relation(new Rel.Join(kind(node), left.plan(), right.plan(), link.condition), link.names);
    }

    private static boolean isCross(JoinContext node) {
        return node.COMMA() != null || node.CROSS() != null;
    }

    private static Rel.Join.Kind kind(JoinContext node) {
        return node.kind == null || node.CROSS() != null
                ? Rel.Join.Kind.INNER
                : Rel.Join.Kind.valueOf(node.kind.getText().toUpperCase(Locale.ROOT));
    }

    private Link link(Namespace left, Namespace right, JoinContext node, @Nullable JoinConditionContext condition) {
        Namespace both = Syntax.at(node.fromItem(), () -> left.beside(right));
        outer.analysis().spend(both.entries().size() / 8);
        Scope scope = outer.nested(both, "JOIN ON clause");
        if (condition == null || condition.ON() != null) {
            return new Link(
                    condition == null ? Literal.TRUE : ExpressionAnalyzer.condition(condition.expression(), scope),
                    both);
        }
        List<Expr> equalities = new ArrayList<>();
        List<Entry> entries = new ArrayList<>();
        Set<String> merged = new HashSet<>();
        for (IdentifierContext identifier : condition.identifierList().identifier()) {
            String name = Syntax.name(identifier);
            Operand first = usingColumn(left, identifier, "left");
            Operand second = usingColumn(right, identifier, "right");
            if (Coercions.supertype(List.of(first, second))
                    .filter(TypeResolver::hasEquality)
                    .isEmpty()) {
                throw Syntax.error(
                        identifier,
                        "Column " + name + " in USING has incompatible types on either side of the join: "
                                + first.type().sql() + " and " + second.type().sql());
            }
            if (!merged.add(Names.fold(name))) {
                throw Syntax.error(identifier, "Column " + name + " appears twice in the USING clause");
            }
            equalities.add(
                    OperatorAnalyzer.apply(Operator.EQUAL, scope, first, second).expr());
            Operand value = switch (kind(node)) {
                case INNER, LEFT -> first;
                case RIGHT -> second;
                case FULL -> Functions.get("COALESCE").call(List.of(first, second), false, scope);
            };
            entries.add(new Entry(name, value.expr(), false));
        }
        both.entries().stream()
                .filter(entry -> !merged.contains(Names.fold(entry.name())))
                .forEach(entries::add);
        return new Link(Conditions.all(equalities), both.withEntries(entries));
    }

    private static Operand usingColumn(Namespace names, IdentifierContext node, String side) {
        String name = Syntax.name(node);
        List<Entry> found = names.columns(name);
        if (found.size() != 1) {
            throw Syntax.error(
                    node,
                    "Column " + name + " in USING clause " + (found.isEmpty() ? "not found" : "is ambiguous") + " on "
                            + side + " side of join");
        }
        return Operand.of(found.get(0).value());
    }
}
