package dev.coppice.sql.analysis.relation;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.expression.PathResolver;
import dev.coppice.sql.analysis.scope.CallList;
import dev.coppice.sql.analysis.scope.Clause;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Namespace.Range;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.analysis.scope.SelectWindows;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.AliasContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ReplacementContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SelectItemContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StarContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** The columns of a SELECT, with stars expanded. Its aliases are names in the clauses that follow it. */
final class SelectList implements Scope.Locals {
    final List<SelectItem> items = new ArrayList<>();

    /** The structs of {@code expression.*} that must be computed only once. */
    final List<SelectItem> structs = new ArrayList<>();

    private final Scope scope;
    private @Nullable ListMultimap<String, SelectItem> byName;

    SelectList(Scope scope) {
        this.scope = scope;
    }

    void add(SelectItemContext node) {
        if (node.star() == null) {
            items.add(item(node.expression(), node.alias()));
            return;
        }
        List<SelectItem> expanded = node.expression() == null ? allColumns(node) : fieldsOf(node.expression());
        scope.analysis().spend(expanded.size());
        items.addAll(modify(expanded, node.star()));
    }

    SelectItem item(ExpressionContext node, @Nullable AliasContext alias) {
        return item(alias == null ? ExpressionAnalyzer.implicitAlias(node) : Syntax.name(alias.identifier()), node);
    }

    SelectItem item(String name, ExpressionContext node) {
        int aggregatesBefore = aggregateUses();
        int windowsBefore = windowUses();
        Operand operand = ExpressionAnalyzer.analyze(node, scope);
        return new SelectItem(name, operand, node, aggregateUses() > aggregatesBefore, windowUses() > windowsBefore);
    }

    private int aggregateUses() {
        CallList<AggregateCall> aggregates = scope.clause().aggregates();
        return aggregates == null ? 0 : aggregates.uses();
    }

    private int windowUses() {
        SelectWindows windows = scope.clause().windows();
        return windows == null ? 0 : windows.calls().uses();
    }

    private List<SelectItem> allColumns(SelectItemContext node) {
        if (scope.names().entries().isEmpty()) {
            throw Syntax.error(node, "SELECT * must have a FROM clause");
        }
        return columnsOf(scope.names(), node);
    }

    private static List<SelectItem> columnsOf(Namespace names, ParserRuleContext node) {
        return names.visible().stream()
                .map(entry -> new SelectItem(entry.name(), Operand.of(entry.value()), node, false, false))
                .toList();
    }

    private List<SelectItem> fieldsOf(ExpressionContext node) {
        Range range = PathResolver.range(node, scope);
        if (range != null && range.row() == null) {
            return columnsOf(range.columns(), node);
        }
        int volatileBefore = scope.analysis().volatileCalls();
        SelectItem struct = item("", node);
        if (!(struct.value.type() instanceof StructType type)) {
            throw Syntax.error(
                    node,
                    "Dot-star is not supported for type " + struct.value.type().sql());
        }
        boolean once = scope.analysis().volatileCalls() > volatileBefore
                || struct.value.contains(Expr.Subquery.class::isInstance);
        if (once) {
            structs.add(struct);
        }
        List<SelectItem> fields = new ArrayList<>();
        for (StructType.Field field : type.fields()) {
            SelectItem item = struct.part(field.name(), PathResolver.fieldAt(struct.value, fields.size()));
            if (once) {
                item.value = new Expr.Field(struct.column, fields.size());
            }
            fields.add(item);
        }
        return fields;
    }

    private List<SelectItem> modify(List<SelectItem> expanded, StarContext node) {
        List<SelectItem> kept = new ArrayList<>(expanded);
        for (IdentifierContext excluded : node.EXCEPT() == null
                ? List.<IdentifierContext>of()
                : node.identifierList().identifier()) {
            String name = Syntax.name(excluded);
            if (!kept.removeIf(item -> item.name().equalsIgnoreCase(name))) {
                throw Syntax.error(excluded, "Column " + name + " in SELECT * EXCEPT list does not exist");
            }
        }
        Set<String> replaced = new HashSet<>();
        for (ReplacementContext replacement : node.replacement()) {
            String name = Syntax.name(replacement.identifier());
            int[] places = IntStream.range(0, kept.size())
                    .filter(i -> kept.get(i).name().equalsIgnoreCase(name))
                    .toArray();
            if (places.length != 1) {
                throw Syntax.error(
                        replacement.identifier(),
                        "Column " + name + " in SELECT * REPLACE list "
                                + (places.length == 0 ? "does not exist" : "is ambiguous"));
            }
            if (!replaced.add(Names.fold(name))) {
                throw Syntax.error(replacement.identifier(), "Duplicate column " + name + " in SELECT * REPLACE list");
            }
            kept.set(places[0], item(name, replacement.expression()));
        }
        if (kept.isEmpty()) {
            throw Syntax.error(
                    node, "SELECT * expands to zero columns" + (expanded.isEmpty() ? "" : " after applying EXCEPT"));
        }
        return kept;
    }

    /** The item with this alias, if there is any. */
    @Nullable
    SelectItem named(String name) {
        if (byName == null) {
            byName = Multimaps.index(items, item -> Names.fold(item.name()));
        }
        List<SelectItem> found = byName.get(Names.fold(name));
        if (found.stream()
                .skip(1)
                .anyMatch(
                        item -> !item.operand.expr().equals(found.get(0).operand.expr()))) {
            throw CoppiceException.invalidQuery("Column name " + name + " is ambiguous");
        }
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public @Nullable Operand find(String name, Clause clause) {
        SelectItem item = named(name);
        if (item == null) {
            return null;
        }
        if (item.hasAggregate && clause.aggregates() == null) {
            throw clause.refuseAggregate("Aggregate column " + name);
        }
        if (item.hasWindow && clause.windows() == null) {
            throw clause.refuseWindow();
        }
        boolean beforeGrouping = clause.equals(Clause.AGGREGATE_ARGUMENT);
        return Operand.of(beforeGrouping || item.isPath() ? item.operand.expr() : item.column);
    }
}
