package dev.coppice.sql.analysis.relation;

import com.google.common.collect.Iterables;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.expression.OrderByAnalyzer;
import dev.coppice.sql.analysis.scope.AnalysisState;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.CallList;
import dev.coppice.sql.analysis.scope.Clause;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Namespace.Entry;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.grammar.GoogleSqlParser.AggregatePipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.AliasPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ConstantContext;
import dev.coppice.sql.grammar.GoogleSqlParser.DistinctPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.DropPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExtendPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.JoinPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LimitPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.OrderPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.PipeColumnContext;
import dev.coppice.sql.grammar.GoogleSqlParser.PipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.PivotPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.RenamePipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SamplePipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SelectPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetOperationPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SubqueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnpivotPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WherePipeContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;

/** Analyzes pipe syntax. Each operator makes a relation from the one before it. */
final class PipeAnalyzer {
    private PipeAnalyzer() {}

    static AnalyzedQuery apply(Relation input, List<PipeContext> pipes, Scope outer) {
        if (pipes.size() > AnalysisState.MAX_DEPTH) {
            throw AnalysisState.tooDeep();
        }
        Relation relation = input;
        for (PipeContext pipe : pipes.subList(0, pipes.size() - 1)) {
            relation = step(relation, pipe, outer);
        }
        PipeContext last = pipes.get(pipes.size() - 1);
        return last instanceof SelectPipeContext select
                ? SelectAnalyzer.analyze(relation, select, outer)
                : AnalyzedQuery.of(step(relation, last, outer));
    }

    private static Relation step(Relation input, PipeContext node, Scope outer) {
        outer.analysis().spend(input.names().entries().size());
        if (node instanceof SelectPipeContext select) {
            return SelectAnalyzer.analyze(input, select, outer).as("");
        } else if (node instanceof WherePipeContext where) {
            return PipeColumnAnalyzer.where(input, where, outer);
        } else if (node instanceof ExtendPipeContext extend) {
            return PipeColumnAnalyzer.extend(input, extend, outer);
        } else if (node instanceof SetPipeContext set) {
            return PipeColumnAnalyzer.set(input, set, outer);
        } else if (node instanceof DropPipeContext drop) {
            return PipeColumnAnalyzer.drop(input, drop);
        } else if (node instanceof RenamePipeContext rename) {
            return PipeColumnAnalyzer.rename(input, rename);
        } else if (node instanceof AliasPipeContext alias) {
            return new Relation(
                    input.plan(), Namespace.of(input.names().entries()).as(Syntax.name(alias.identifier())));
        } else if (node instanceof AggregatePipeContext aggregate) {
            return aggregate(input, aggregate, outer);
        } else if (node instanceof DistinctPipeContext) {
            return distinct(input, node, outer);
        } else if (node instanceof OrderPipeContext order) {
            return input.withPlan(OrderByAnalyzer.sort(input, order.orderBy(), outer));
        } else if (node instanceof LimitPipeContext limit) {
            return input.withPlan(OrderByAnalyzer.limit(input.plan(), limit.limit(), outer));
        } else if (node instanceof SetOperationPipeContext operation) {
            return setOperation(input, operation, outer);
        } else if (node instanceof JoinPipeContext join) {
            return new JoinAnalyzer(List.of(join.join()), outer).onto(input);
        } else if (node instanceof PivotPipeContext pivot) {
            return PivotAnalyzer.apply(input, pivot.pivot(), outer);
        } else if (node instanceof UnpivotPipeContext unpivot) {
            return UnpivotAnalyzer.apply(input, unpivot.unpivot());
        }
        return FromItemAnalyzer.sample(input, ((SamplePipeContext) node).sample(), outer);
    }

    private static Relation aggregate(Relation input, AggregatePipeContext node, Scope outer) {
        if (node.keys.isEmpty() && node.measures.isEmpty()) {
            throw Syntax.error(node, "Pipe AGGREGATE cannot have both an empty aggregate list and an empty GROUP BY");
        }
        GroupingKeys grouping = new GroupingKeys(input.plan(), "neither grouped nor aggregated", outer.analysis());
        CallList<AggregateCall> calls = new CallList<>();
        SelectList keys = new SelectList(outer.nested(input.names(), "GROUP BY"));
        SelectList measures = new SelectList(outer.nested(input.names(), new Clause("pipe AGGREGATE", calls, null)));
        List<Assignment> output = new ArrayList<>();
        List<SortKey> order = new ArrayList<>();
        for (PipeColumnContext column : Iterables.concat(node.keys, node.measures)) {
            boolean isKey = output.size() < node.keys.size();
            SelectItem item = (isKey ? keys : measures)
                    .item(column.aliased().expression(), column.aliased().alias());
            if (!isKey && !item.hasAggregate) {
                throw Syntax.error(column, "Pipe AGGREGATE cannot include non-aggregate expressions");
            }
            int key = isKey ? grouping.addKey(keyValue(item), column) : -1;
            output.add(new Assignment(
                    item.column,
                    isKey ? grouping.keys().get(key).column() : grouping.above(item.value, "AGGREGATE list", column)));
            if (column.ordering().getChildCount() > 0 || (isKey && node.ORDER() != null)) {
                order.add(OrderByAnalyzer.key(item.column, column.ordering(), column));
            }
        }
        Rel plan = new Rel.Project(grouping.aggregate(input.plan(), List.of(), calls), output);
        return AnalyzedQuery.of(order.isEmpty() ? plan : new Rel.Sort(plan, order), false)
                .as("");
    }

    private static Expr keyValue(SelectItem item) {
        if (ExpressionAnalyzer.unwrap(item.node) instanceof ConstantContext) {
            throw Syntax.notSupported(item.node, "A literal or an ordinal in the GROUP BY of a pipe");
        }
        return item.value;
    }

    private static Relation distinct(Relation input, PipeContext node, Scope outer) {
        GroupingKeys grouping = new GroupingKeys(input.plan(), "not visible after DISTINCT", outer.analysis());
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : input.names().visible()) {
            int key = grouping.addKey(entry.value(), node);
            entries.add(new Entry(entry.name(), grouping.keys().get(key).column(), false));
        }
        return new Relation(grouping.aggregate(input.plan(), List.of(), new CallList<>()), Namespace.of(entries));
    }

    private static Relation setOperation(Relation input, SetOperationPipeContext node, Scope outer) {
        List<AnalyzedQuery> operands = new ArrayList<>(List.of(AnalyzedQuery.of(input)));
        List<ParserRuleContext> places = new ArrayList<>(List.of(node));
        for (SubqueryContext subquery : node.subquery()) {
            operands.add(QueryExpressionAnalyzer.analyze(Syntax.inside(subquery), outer));
            places.add(subquery);
        }
        return SetOperationAnalyzer.combine(List.of(node.setOperator()), operands, places)
                .as("");
    }
}
