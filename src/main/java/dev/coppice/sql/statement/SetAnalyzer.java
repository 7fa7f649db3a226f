package dev.coppice.sql.statement;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetClauseContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetItemContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.StructType;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Turns the SET clause of an UPDATE or a MERGE into the values of the new row. */
record SetAnalyzer(StatementAnalysis analysis, Target target, Namespace names) {
    /** One assignment, with the part of its path that is still to be followed. */
    private record Item(SetItemContext node, List<IdentifierContext> path) {
        Item inner() {
            return new Item(node, path.subList(1, path.size()));
        }

        String written() {
            return String.join(".", Syntax.names(node.identifier()));
        }
    }

    List<Expr> newRow(SetClauseContext node) {
        return changed(
                target.storedColumns(),
                target.oldValues(),
                node.setItem().stream().map(this::item).toList());
    }

    private Item item(SetItemContext node) {
        Item item = new Item(node, node.identifier());
        return item.path.size() > 1
                        && target.relation()
                                .names()
                                .isQualified(Syntax.name(item.path.get(0)), Syntax.name(item.path.get(1)))
                ? item.inner()
                : item;
    }

    /** The values of a row's columns, or of a struct's fields, after the assignments to them. */
    private List<Expr> changed(List<Column> columns, List<? extends Expr> old, List<Item> items) {
        Schema siblings = new Schema(columns, 0);
        Map<Column, List<Item>> byColumn = items.stream()
                .collect(Collectors.groupingBy(
                        item -> find(siblings, item), Collectors.mapping(Item::inner, Collectors.toList())));
        return IntStream.range(0, columns.size())
                .mapToObj(i -> changed(columns.get(i), old.get(i), byColumn.getOrDefault(columns.get(i), List.of())))
                .toList();
    }

    private Expr changed(Column column, Expr old, List<Item> items) {
        if (items.isEmpty()) {
            return old;
        }
        Item first = items.get(0);
        if (items.stream().anyMatch(item -> item.path.isEmpty())) {
            if (items.size() > 1) {
                Item second = items.get(1);
                throw Syntax.error(
                        second.node,
                        "Update item " + second.written()
                                + (first.path.size() == second.path.size()
                                        ? " assigned more than once"
                                        : " overlaps with " + first.written()));
            }
            return value(column, first);
        }
        if (!(column.type() instanceof StructType struct)) {
            throw Syntax.error(
                    first.path.get(0),
                    "Cannot access field " + Syntax.name(first.path.get(0)) + " on a value with type "
                            + column.type().sql());
        }
        List<Expr.Field> fields = IntStream.range(0, struct.fields().size())
                .mapToObj(i -> new Expr.Field(old, i))
                .toList();
        Expr refusal = new Expr.Call("ERROR", List.of(Literal.of("Cannot set field of NULL " + struct.sql())), struct);
        return Expr.Case.of(
                Operator.IS_NULL.test(old),
                refusal,
                new Expr.MakeStruct(changed(column.fields(), fields, items), struct));
    }

    private Expr value(Column column, Item item) {
        ExpressionContext value = item.node.valueOrDefault().expression();
        return value == null
                ? analysis.defaultOf(column, target.table())
                : analysis.assigned(
                        value,
                        names,
                        "UPDATE clause",
                        column.type(),
                        found -> "Value of type " + found + " cannot be assigned to " + item.written()
                                + ", which has type " + column.type().sql());
    }

    private static Column find(Schema siblings, Item item) {
        IdentifierContext name = item.path.get(0);
        return siblings.column(Syntax.name(name))
                .orElseThrow(() -> Syntax.error(name, "Unrecognized name: " + item.written()));
    }
}
