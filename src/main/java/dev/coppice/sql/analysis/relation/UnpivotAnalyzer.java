package dev.coppice.sql.analysis.relation;

import dev.coppice.sql.analysis.expression.ConstructorAnalyzer;
import dev.coppice.sql.analysis.expression.LiteralAnalyzer;
import dev.coppice.sql.analysis.scope.NameSuggester;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Namespace.Entry;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.function.DefaultZone;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnpivotColumnsContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnpivotContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnpivotGroupContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Turns an UNPIVOT into a join of each row with an array that has a struct for each group of its columns. */
final class UnpivotAnalyzer {
    private UnpivotAnalyzer() {}

    static Relation apply(Relation input, UnpivotContext node) {
        List<String> names = new ArrayList<>(Syntax.names(identifiers(node.unpivotColumns())));
        int valueCount = names.size();
        names.add(Syntax.name(node.identifier()));
        Set<Entry> consumed = new HashSet<>();
        List<Expr> groups = new ArrayList<>();
        for (UnpivotGroupContext group : node.unpivotGroup()) {
            Expr struct = struct(group, names, input.names(), consumed);
            if (!groups.isEmpty()) {
                checkTypes((StructType) groups.get(0).type(), (StructType) struct.type(), group);
            }
            groups.add(struct);
        }
        PlanColumn element = PlanColumn.fresh("", groups.get(0).type());
        List<Entry> added = Namespace.ofValue(element, "").entries();
        Expr hasValue = Conditions.any(added.subList(0, valueCount).stream()
                .<Expr>map(entry -> Operator.NOT.test(Operator.IS_NULL.test(entry.value())))
                .toList());
        Rel plan = new Rel.Unnest(
                input.plan(),
                new Expr.MakeArray(groups, new ArrayType(element.type())),
                element,
                null,
                Literal.TRUE,
                false);
        List<Entry> entries = Stream.concat(
                        input.names().visible().stream().filter(entry -> !consumed.contains(entry)), added.stream())
                .toList();
        return new Relation(
                node.INCLUDE() != null ? plan : new Rel.Filter(plan, hasValue),
                Namespace.of(entries).as(FromItemAnalyzer.alias(node.alias(), "")));
    }

    private static List<IdentifierContext> identifiers(UnpivotColumnsContext node) {
        return node.identifier() != null
                ? List.of(node.identifier())
                : node.identifierList().identifier();
    }

    /** The group's values, then its label. */
    private static Expr struct(UnpivotGroupContext node, List<String> names, Namespace input, Set<Entry> consumed) {
        List<IdentifierContext> columns = identifiers(node.unpivotColumns());
        if (columns.size() != names.size() - 1) {
            throw Syntax.error(
                    node,
                    "The number of new columns introduced as value columns must be the same as the number of columns in the column groups of UNPIVOT IN clause");
        }
        List<Operand> fields = new ArrayList<>();
        for (IdentifierContext column : columns) {
            String name = Syntax.name(column);
            Entry entry = Syntax.at(column, () -> input.column(name));
            if (entry == null) {
                throw Syntax.error(
                        column, "Unrecognized name: " + name + NameSuggester.didYouMean(name, input.names()));
            }
            if (!consumed.add(entry)) {
                throw Syntax.error(column, "Column names in UNPIVOT IN clause cannot be repeated");
            }
            fields.add(Operand.of(entry.value()));
        }
        Operand label = node.literal() == null
                ? Operand.of(Literal.of(String.join("_", Syntax.names(columns))))
                : LiteralAnalyzer.of(node.literal(), DefaultZone.UTC);
        if (label.type() != ScalarType.STRING && label.type() != ScalarType.INT64) {
            throw Syntax.error(node.literal(), "An UNPIVOT label must be a string or an integer literal");
        }
        fields.add(label);
        return ConstructorAnalyzer.struct(names, fields).expr();
    }

    private static void checkTypes(StructType first, StructType other, UnpivotGroupContext node) {
        int label = first.fields().size() - 1;
        for (int i = 0; i < label; i++) {
            if (!first.typeAt(i).equals(other.typeAt(i))) {
                throw Syntax.error(
                        node,
                        "The datatype of column does not match with other datatypes in the IN clause. Expected "
                                + first.typeAt(i).sql() + ", Found "
                                + other.typeAt(i).sql());
            }
        }
        if (first.typeAt(label) != other.typeAt(label)) {
            throw Syntax.error(node, "All UNPIVOT labels must have the same type");
        }
    }
}
