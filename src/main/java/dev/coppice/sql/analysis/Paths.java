package dev.coppice.sql.analysis;

import dev.coppice.model.Names;
import dev.coppice.model.ScalarType;
import dev.coppice.model.StructType;
import dev.coppice.sql.analysis.Namespace.Entry;
import dev.coppice.sql.analysis.Namespace.Range;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.FieldContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NameContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TablePathContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Resolves names, and the fields after their dots. */
final class Paths {
    private Paths() {}

    /** What a name stands for: a table's alias, or else a value. */
    private record Meaning(@Nullable Range range, Supplier<Operand> value) {}

    static Operand name(NameContext node, Scope scope) {
        return Calls.bare(node)
                .map(function -> function.call(List.of(), false, scope))
                .orElseGet(() -> meaning(node, scope).value.get());
    }

    static Operand field(FieldContext node, Scope scope) {
        IdentifierContext field = node.identifier();
        if (Expressions.unwrap(node.operand()) instanceof NameContext first) {
            return member(meaning(first, scope), field, node, scope);
        }
        return fieldOf(Expressions.analyze(node.operand(), scope), field, scope);
    }

    /** The value of a path in a FROM clause, or null if it names a table. */
    static @Nullable Operand arrayPath(TablePathContext node, Scope scope) {
        List<IdentifierContext> names = node.identifier();
        boolean onlyDots = names.size() > 1
                && node.DOT().size() == names.size() - 1
                && node.getChildCount() == 2 * names.size() - 1;
        Meaning first = onlyDots ? find(Syntax.name(names.get(0)), node, scope) : null;
        if (first == null || (first.range == null && !(first.value.get().type() instanceof StructType))) {
            return null;
        }
        Operand value = member(first, names.get(1), node, scope);
        for (IdentifierContext name : names.subList(2, names.size())) {
            value = fieldOf(value, name, scope);
        }
        return value;
    }

    /** The table that the node is the alias of, if it is one. */
    static @Nullable Range range(ParserRuleContext node, Scope scope) {
        return Expressions.unwrap(node) instanceof NameContext name ? meaning(name, scope).range : null;
    }

    private static Meaning meaning(NameContext node, Scope scope) {
        String name = Syntax.name(node.identifier());
        Meaning found = Syntax.at(node, () -> find(name, node, scope));
        if (found != null) {
            return found;
        }
        Operand value = scope.environment()
                .variable(name)
                .map(Operand::of)
                .orElseThrow(() -> Syntax.error(
                        node,
                        "Unrecognized name: " + Names.quoteIfNeeded(name)
                                + Suggestions.didYouMean(name, visibleNames(scope))));
        return new Meaning(null, () -> value);
    }

    private static @Nullable Meaning find(String name, ParserRuleContext node, Scope innermost) {
        for (Scope scope = innermost; scope != null; scope = scope.outer()) {
            Operand local = scope.locals().find(name, scope.clause());
            if (local != null) {
                return new Meaning(null, () -> local);
            }
            Range range = scope.names().range(name);
            if (range != null) {
                return new Meaning(range, () -> reference(range.value(), node, innermost));
            }
            Entry column = scope.names().column(name);
            if (column != null) {
                return new Meaning(null, () -> reference(column.value(), node, innermost));
            }
        }
        return null;
    }

    private static Stream<String> visibleNames(Scope scope) {
        return Stream.iterate(scope, Objects::nonNull, Scope::outer)
                .flatMap(each -> each.names().names());
    }

    private static Operand member(Meaning owner, IdentifierContext field, ParserRuleContext path, Scope scope) {
        Range range = owner.range;
        if (range == null || range.row() != null) {
            return fieldOf(owner.value.get(), field, scope);
        }
        String name = Syntax.name(field);
        Entry column = Syntax.at(field, () -> range.columns().column(name));
        if (column == null) {
            throw Syntax.error(field, "Name " + name + " not found inside " + range.name());
        }
        return reference(column.value(), path, scope);
    }

    private static Operand reference(Expr value, ParserRuleContext node, Scope scope) {
        return Operand.of(value.rewrite(expr -> {
            scope.analysis().spend(1);
            if (!(expr instanceof PlanColumn column)) {
                return expr;
            }
            PlanColumn copy = new PlanColumn(column.id(), column.name(), column.type());
            scope.analysis().references.put(copy, node);
            return copy;
        }));
    }

    private static Operand fieldOf(Operand owner, IdentifierContext field, Scope scope) {
        String name = Syntax.name(field);
        if (owner.type() == ScalarType.JSON) {
            return Operations.apply(Operator.JSON_SUBSCRIPT, scope, owner, Operand.literal(Literal.of(name)));
        }
        if (!(owner.type() instanceof StructType struct)) {
            throw Syntax.error(
                    field,
                    "Cannot access field " + name + " on a value with type "
                            + owner.type().sql());
        }
        List<StructType.Field> fields = struct.fields();
        int[] matches = IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).name().equalsIgnoreCase(name))
                .toArray();
        if (matches.length == 0) {
            throw Syntax.error(
                    field,
                    "Field name " + Names.quoteIfNeeded(name) + " does not exist in " + struct.sql()
                            + Suggestions.didYouMean(name, fields.stream().map(StructType.Field::name)));
        }
        if (matches.length > 1) {
            throw Syntax.error(field, "Struct field name " + name + " is ambiguous");
        }
        return Operand.of(fieldAt(owner.expr(), matches[0]));
    }

    /** A field of a struct that is made on the spot is read directly, so that the others are not. */
    static Expr fieldAt(Expr struct, int index) {
        return struct instanceof Expr.MakeStruct made ? made.fields().get(index) : new Expr.Field(struct, index);
    }
}
