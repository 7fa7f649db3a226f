package dev.coppice.sql.analysis.relation;

import com.google.common.base.Enums;
import dev.coppice.sql.analysis.expression.TypeResolver;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.SetOperatorContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;

/** Analyzes UNION, INTERSECT and EXCEPT. */
final class SetOperationAnalyzer {
    private SetOperationAnalyzer() {}

    /** {@code nodes} holds the place of each operand, for errors. With no operator, the result is the one operand. */
    static AnalyzedQuery combine(
            List<SetOperatorContext> operators, List<AnalyzedQuery> written, List<? extends ParserRuleContext> nodes) {
        if (operators.isEmpty()) {
            return written.get(0);
        }
        SetOperatorContext operator = operators.get(0);
        for (SetOperatorContext other : operators) {
            if (!other.getText().equalsIgnoreCase(operator.getText())) {
                throw Syntax.error(
                        other,
                        "Syntax error: Different set operations cannot be used in the same query without using parentheses for grouping");
            }
        }
        Rel.SetOperation.Kind kind = kind(operator);
        String name = kind.name().replace('_', ' ');
        List<AnalyzedQuery> operands = ColumnsByName.align(operator, written, nodes);
        checkWidth(name, operands, nodes);
        List<PlanColumn> columns = new ArrayList<>();
        for (String columnName : operands.get(0).names()) {
            Type type = commonType(name, operands, columns.size(), nodes.get(1));
            if (kind != Rel.SetOperation.Kind.UNION_ALL && !TypeResolver.isGroupable(type)) {
                throw Syntax.error(
                        nodes.get(0),
                        "Column " + (columns.size() + 1) + " in " + name
                                + " has type that does not support set operation comparisons: "
                                + TypeResolver.kind(type));
            }
            columns.add(PlanColumn.fresh(columnName, type));
        }
        List<Type> types = columns.stream().map(PlanColumn::type).toList();
        List<Rel> plans =
                operands.stream().map(operand -> operand.coercedTo(types)).toList();
        return AnalyzedQuery.of(
                new Rel.SetOperation(kind, plans, List.copyOf(columns)),
                operands.get(0).isValueTable());
    }

    private static Rel.SetOperation.Kind kind(SetOperatorContext node) {
        String name = (node.kind.getText() + " " + node.quantifier.getText()).toUpperCase(Locale.ROOT);
        return Enums.getIfPresent(Rel.SetOperation.Kind.class, name.replace(' ', '_'))
                .toJavaUtil()
                .orElseThrow(() -> Syntax.notSupported(node, name));
    }

    static void checkWidth(String name, List<AnalyzedQuery> operands, List<? extends ParserRuleContext> nodes) {
        int width = operands.get(0).columns().size();
        for (int i = 1; i < operands.size(); i++) {
            int other = operands.get(i).columns().size();
            if (other != width) {
                throw Syntax.error(
                        nodes.get(i),
                        "Queries in " + name + " have mismatched column count; query 1 has " + columns(width)
                                + ", query " + (i + 1) + " has " + columns(other));
            }
        }
    }

    private static String columns(int count) {
        return count + (count == 1 ? " column" : " columns");
    }

    private static Type commonType(String name, List<AnalyzedQuery> operands, int index, ParserRuleContext node) {
        List<Operand> column =
                operands.stream().map(operand -> operand.columns().get(index)).toList();
        return Coercions.supertype(column)
                .orElseThrow(() -> Syntax.error(
                        node,
                        "Column " + (index + 1) + " in " + name + " has incompatible types: "
                                + column.stream().map(Operand::describe).collect(Collectors.joining(", "))));
    }
}
