package dev.coppice.sql.analysis;

import dev.coppice.model.Names;
import dev.coppice.sql.analysis.Namespace.Entry;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.FromClauseContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.JoinContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.Rel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A FROM clause: its items, joined from left to right. */
final class Joins {
    private Joins() {}

    /** A join's condition, and the names that it leaves. */
    private record Link(Expr condition, Namespace names) {}

    static Relation analyze(FromClauseContext node, Scope outer) {
        Relation relation = FromItems.analyze(node.fromItem(), outer);
        List<JoinContext> joins = node.join();
        if (joins.size() > Analysis.MAX_DEPTH) {
            throw Analysis.tooDeep();
        }
        for (JoinContext join : joins) {
            relation = join(relation, join, outer);
        }
        return relation;
    }

    static Relation join(Relation left, JoinContext node, Scope outer) {
        Rel.Join.Kind kind = kind(node);
        boolean isCross = node.COMMA() != null || node.CROSS() != null;
        boolean hasCondition = node.ON() != null || node.USING() != null;
        if (isCross && hasCondition) {
            throw Syntax.error(node, (node.ON() != null ? "ON" : "USING") + " clause cannot be used with CROSS JOIN");
        }
        ArrayItem array = ArrayItem.of(node.fromItem(), outer.nested(left.names(), "UNNEST"));
        if (array != null && (kind == Rel.Join.Kind.INNER || kind == Rel.Join.Kind.LEFT)) {
            Link link = link(left.names(), array.names(), kind, node, outer);
            return new Relation(array.joinedTo(left.plan(), link.condition, kind == Rel.Join.Kind.LEFT), link.names);
        }
        if (array != null
                && !Collections.disjoint(
                        ColumnUse.of(List.of(array.array())), left.plan().columns())) {
            throw Syntax.error(node.fromItem(), "Array scan is not allowed with " + kind + " JOIN");
        }
        if (!isCross && !hasCondition) {
            throw Syntax.error(node, kind + " JOIN must have an immediately following ON or USING clause");
        }
        Relation right = array != null ? array.alone() : FromItems.analyze(node.fromItem(), outer);
        Link link = link(left.names(), right.names(), kind, node, outer);
        return new Relation(new Rel.Join(kind, left.plan(), right.plan(), link.condition), link.names);
    }

    private static Rel.Join.Kind kind(JoinContext node) {
        return node.kind == null || node.CROSS() != null
                ? Rel.Join.Kind.INNER
                : Rel.Join.Kind.valueOf(node.kind.getText().toUpperCase(Locale.ROOT));
    }

    private static Link link(Namespace left, Namespace right, Rel.Join.Kind kind, JoinContext node, Scope outer) {
        Namespace both = Syntax.at(node.fromItem(), () -> left.beside(right));
        outer.analysis().spend(both.entries().size() / 8);
        Scope scope = outer.nested(both, "JOIN ON clause");
        if (node.USING() == null) {
            return new Link(node.ON() == null ? Literal.TRUE : Expressions.condition(node.expression(), scope), both);
        }
        List<Expr> equalities = new ArrayList<>();
        List<Entry> entries = new ArrayList<>();
        Set<String> merged = new HashSet<>();
        for (IdentifierContext identifier : node.identifierList().identifier()) {
            String name = Syntax.name(identifier);
            Operand first = usingColumn(left, identifier, "left");
            Operand second = usingColumn(right, identifier, "right");
            if (Coercions.supertype(List.of(first, second))
                    .filter(Types::hasEquality)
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
                    Operations.apply(Operator.EQUAL, scope, first, second).expr());
            Operand value = switch (kind) {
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
