package dev.coppice.sql.analysis.relation;

import dev.coppice.sql.analysis.expression.AggregateCallAnalyzer;
import dev.coppice.sql.analysis.expression.TypeResolver;
import dev.coppice.sql.analysis.scope.AnalysisState;
import dev.coppice.sql.analysis.scope.CallList;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.NameContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;

/** The keys of a GROUP BY or a DISTINCT. Above it, an expression may read its input only through them. */
final class GroupingKeys {
    private final AnalysisState analysis;
    private final Set<PlanColumn> input;
    private final String complaint;
    private final List<Assignment> keys = new ArrayList<>();
    private final Map<Expr, Integer> indexes = new HashMap<>();

    /** {@code complaint} ends the error for a column that is read otherwise. */
    GroupingKeys(Rel input, String complaint, AnalysisState analysis) {
        this.analysis = analysis;
        this.input = new HashSet<>(input.columns());
        this.complaint = complaint;
    }

    List<Assignment> keys() {
        return Collections.unmodifiableList(keys);
    }

    /** Gives the key's index. Equal keys are one, unless they are volatile. */
    int addKey(Expr key, ParserRuleContext node) {
        if (!TypeResolver.isGroupable(key.type())) {
            throw Syntax.error(
                    node, "Grouping by expressions of type " + TypeResolver.kind(key.type()) + " is not allowed");
        }
        Integer earlier = key.contains(Functions::isVolatile) ? null : indexes.putIfAbsent(key, keys.size());
        if (earlier != null) {
            return earlier;
        }
        keys.add(Assignment.of(key instanceof PlanColumn column ? column.name() : "", key));
        return keys.size() - 1;
    }

    /** Lets another expression stand for a key. */
    void addSynonym(Expr synonym, int key) {
        indexes.putIfAbsent(synonym, key);
    }

    boolean readsInput(Expr expr) {
        return !Collections.disjoint(input, ColumnReferences.of(List.of(expr)));
    }

    Rel aggregate(Rel plan, List<List<Integer>> sets, CallList<AggregateCall> calls) {
        List<AggregateCall> all = new ArrayList<>(
                calls.found().stream().map(this::withKeyArgument).toList());
        if (!sets.contains(List.<Integer>of())) {
            return new Rel.Aggregate(plan, List.copyOf(keys), sets, all);
        }
        // Unlike the standard's, BigQuery's grouping sets give no grand total of no rows.
        PlanColumn rows = PlanColumn.fresh("", ScalarType.INT64);
        all.add(AggregateCall.of(rows, "COUNT"));
        return new Rel.Filter(
                new Rel.Aggregate(plan, List.copyOf(keys), sets, all), Operator.GREATER.test(rows, Literal.of(0)));
    }

    private AggregateCall withKeyArgument(CallList.Found<AggregateCall> found) {
        AggregateCall call = found.call();
        if (!call.function().equals(AggregateCallAnalyzer.GROUPING)) {
            return call;
        }
        Integer index = indexes.get(call.arguments().get(0));
        if (index == null) {
            throw Syntax.error(
                    found.node(), "GROUPING must have an argument that exists within the group-by expression list.");
        }
        return call.mapExpressions(unused -> keys.get(index).column());
    }

    /** The expression over the keys. {@code clause} and {@code node} tell where it is, for an error. */
    Expr above(Expr expr, String clause, ParserRuleContext node) {
        Integer index = expr instanceof Literal ? null : indexes.get(expr);
        if (index != null) {
            return keys.get(index).column();
        }
        if (expr instanceof PlanColumn column && input.contains(column)) {
            ParserRuleContext reference = analysis.references().get(column);
            String name = reference == null
                    ? "column " + column.name()
                    : (reference instanceof NameContext ? "column " : "") + reference.getText();
            throw Syntax.error(
                    reference == null ? node : reference,
                    clause + " expression references " + name + " which is " + complaint);
        }
        Expr changed = expr.mapChildren(child -> above(child, clause, node));
        return changed instanceof Expr.Subquery subquery
                ? subquery.withPlan(above(subquery.plan(), clause, node))
                : changed;
    }

    private Rel above(Rel plan, String clause, ParserRuleContext node) {
        return plan.map(child -> above(child, clause, node), expr -> above(expr, clause, node));
    }
}
