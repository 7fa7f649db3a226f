package dev.coppice.sql.analysis.expression;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.sql.analysis.scope.NameSuggester;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Namespace.Entry;
import dev.coppice.sql.analysis.scope.Namespace.Range;
import dev.coppice.sql.analysis.scope.Scope;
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
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/**
 * Resolves names, and the fields after their dots. The alias of {@code `dataset.table`} is all of that. Its last part
 * names the table too, but only where BigQuery's own rules give an error.
 */
public final class PathResolver {
    private PathResolver() {}

    /** What a name stands for: a table's alias, or else a value. */
    private record Meaning(@Nullable Range range, Supplier<Operand> value) {
        boolean has(String member) {
            return range == null || range.row() != null
                    ? Namespace.hasField(value.get().type(), member)
                    : !range.columns().columns(member).isEmpty();
        }

        boolean hasMembers() {
            return range != null || value.get().type() instanceof StructType;
        }
    }

    static Operand name(NameContext node, Scope scope) {
        return FunctionCallAnalyzer.bare(node)
                .map(function -> function.call(List.of(), false, scope))
                .orElseGet(() -> meaning(node, scope).value.get());
    }

    static Operand field(FieldContext node, Scope scope) {
        IdentifierContext field = node.identifier();
        if (ExpressionAnalyzer.unwrap(node.operand()) instanceof NameContext first) {
            return member(qualifier(first, scope, owner -> owner.has(Syntax.name(field))), field, node, scope);
        }
        return fieldOf(ExpressionAnalyzer.analyze(node.operand(), scope), field, scope);
    }

    /** The value of a path in a FROM clause, or null if it names a table. */
    public static @Nullable Operand arrayPath(TablePathContext node, Scope scope) {
        List<IdentifierContext> names = node.identifier();
        boolean onlyDots = names.size() > 1
                && node.DOT().size() == names.size() - 1
                && node.getChildCount() == 2 * names.size() - 1;
        Meaning first = onlyDots ? arrayOwner(Syntax.name(names.get(0)), Syntax.name(names.get(1)), node, scope) : null;
        if (first == null) {
            return null;
        }
        Operand value = member(first, names.get(1), node, scope);
        for (IdentifierContext name : names.subList(2, names.size())) {
            value = fieldOf(value, name, scope);
        }
        return value;
    }

    private static @Nullable Meaning arrayOwner(String name, String member, ParserRuleContext node, Scope scope) {
        boolean mayHoldArray = rangesEndingIn(name, scope).stream()
                .flatMap(range -> range.columns().columns(member).stream())
                .anyMatch(column -> !(column.value().type() instanceof ScalarType));
        if (mayHoldArray && !suits(name, node, scope, owner -> owner.has(member))) {
            return byLastPart(name, node, scope);
        }
        Meaning found = find(name, node, scope);
        return found != null && found.hasMembers() ? found : null;
    }

    /** The table that the node is the alias of, if it is one. */
    public static @Nullable Range range(ParserRuleContext node, Scope scope) {
        return ExpressionAnalyzer.unwrap(node) instanceof NameContext name
                ? qualifier(name, scope, Meaning::hasMembers).range
                : null;
    }

    private static Meaning meaning(NameContext node, Scope scope) {
        String name = Syntax.name(node.identifier());
        Meaning found = Syntax.at(node, () -> findOrVariable(name, node, scope));
        return found != null ? found : byLastPart(name, node, scope);
    }

    /** The meaning of a name before a dot. */
    private static Meaning qualifier(NameContext node, Scope scope, Predicate<Meaning> use) {
        String name = Syntax.name(node.identifier());
        return rangesEndingIn(name, scope).isEmpty() || suits(name, node, scope, use)
                ? meaning(node, scope)
                : byLastPart(name, node, scope);
    }

    private static boolean suits(String name, ParserRuleContext node, Scope scope, Predicate<Meaning> use) {
        try {
            Meaning found = findOrVariable(name, node, scope);
            return found != null && use.test(found);
        } catch (CoppiceException ambiguous) {
            return false;
        }
    }

    private static Meaning byLastPart(String name, ParserRuleContext node, Scope scope) {
        List<Range> ranges = rangesEndingIn(name, scope);
        if (ranges.isEmpty()) {
            throw Syntax.error(
                    node,
                    "Unrecognized name: " + Names.quoteIfNeeded(name)
                            + NameSuggester.didYouMean(name, visibleNames(scope)));
        }
        if (ranges.size() > 1) {
            throw Syntax.error(node, "Table name " + name + " is ambiguous; give the tables aliases");
        }
        return new Meaning(ranges.get(0), () -> reference(ranges.get(0).value(), node, scope));
    }

    /** Those of the innermost query that has any. */
    private static List<Range> rangesEndingIn(String name, Scope innermost) {
        for (Scope scope = innermost; scope != null; scope = scope.outer()) {
            List<Range> ranges = scope.names().rangesEndingIn(name);
            if (!ranges.isEmpty()) {
                return ranges;
            }
        }
        return List.of();
    }

    private static @Nullable Meaning findOrVariable(String name, ParserRuleContext node, Scope scope) {
        Meaning found = find(name, node, scope);
        return found != null
                ? found
                : scope.environment()
                        .variable(name)
                        .map(value -> new Meaning(null, () -> Operand.of(value)))
                        .orElse(null);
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
            scope.analysis().references().put(copy, node);
            return copy;
        }));
    }

    private static Operand fieldOf(Operand owner, IdentifierContext field, Scope scope) {
        String name = Syntax.name(field);
        if (owner.type() == ScalarType.JSON) {
            return OperatorAnalyzer.apply(Operator.JSON_SUBSCRIPT, scope, owner, Operand.literal(Literal.of(name)));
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
                            + NameSuggester.didYouMean(name, fields.stream().map(StructType.Field::name)));
        }
        if (matches.length > 1) {
            throw Syntax.error(field, "Struct field name " + name + " is ambiguous");
        }
        return Operand.of(fieldAt(owner.expr(), matches[0]));
    }

    /** A field of a struct that is made on the spot is read directly, so that the others are not. */
    public static Expr fieldAt(Expr struct, int index) {
        return struct instanceof Expr.MakeStruct made ? made.fields().get(index) : new Expr.Field(struct, index);
    }
}
