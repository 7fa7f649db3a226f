package dev.coppice.sql.analysis.relation;

import com.google.common.collect.Lists;
import dev.coppice.sql.analysis.expression.ConstructorAnalyzer;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.expression.OrderByAnalyzer;
import dev.coppice.sql.analysis.expression.TypeResolver;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.CallList;
import dev.coppice.sql.analysis.scope.Clause;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.analysis.scope.SelectWindows;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.GroupByContext;
import dev.coppice.sql.grammar.GoogleSqlParser.OrderByContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SelectContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SelectListContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SelectPipeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WindowClauseContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.sql.plan.WindowCall;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/**
 * Analyzes one SELECT. All its clauses are analyzed over the FROM clause's columns, and then stacked in the order in which they
 * run. A column of the list is computed as late as can be: just before the first clause that uses its alias.
 */
final class SelectAnalyzer {
    private static final String LIST = "SELECT list";

    private final Scope outer;
    private final Namespace names;
    private final CallList<AggregateCall> aggregates = new CallList<>();
    private final SelectWindows windows;
    private final SelectList list;
    private final Set<SelectItem> computed = new HashSet<>();
    private Rel plan;
    private @Nullable GroupingKeys grouping;
    private boolean hasGroupingSets;

    private SelectAnalyzer(
            Relation input, SelectListContext node, @Nullable WindowClauseContext named, Scope outer, String clause) {
        this.outer = outer;
        names = input.names();
        plan = input.plan();
        windows = new SelectWindows(named);
        list = new SelectList(
                outer.nested(names, new Clause(clause, clause.equals(LIST) ? aggregates : null, windows)));
        node.selectItem().forEach(list::add);
    }

    static AnalyzedQuery analyze(SelectContext node, @Nullable OrderByContext orderBy, Scope outer) {
        Relation input = node.fromClause() == null ? Relation.ONE_ROW : JoinAnalyzer.analyze(node.fromClause(), outer);
        if (node.fromClause() == null && node.getChildCount() > 2) {
            Token word = node.getChild(2) instanceof TerminalNode terminal
                    ? terminal.getSymbol()
                    : ((ParserRuleContext) node.getChild(2)).getStart();
            String clause = node.where == null && node.groupBy() != null
                    ? "GROUP BY"
                    : word.getText().toUpperCase(Locale.ROOT);
            throw Syntax.error(word, "Query without FROM clause cannot have a " + clause + " clause");
        }
        if (node.where != null) {
            input = input.withPlan(new Rel.Filter(
                    input.plan(),
                    ExpressionAnalyzer.condition(node.where, outer.nested(input.names(), "WHERE clause"))));
        }
        String clause = node.fromClause() == null ? "SELECT without FROM clause" : LIST;
        return new SelectAnalyzer(input, node.selectList(), node.windowClause(), outer, clause).build(node, orderBy);
    }

    /** The pipe operator, which has only a list. */
    static AnalyzedQuery analyze(Relation input, SelectPipeContext node, Scope outer) {
        SelectAnalyzer select = new SelectAnalyzer(input, node.selectList(), node.windowClause(), outer, "pipe SELECT");
        select.addWindows();
        return select.finish(node.selectList(), List.of(), node);
    }

    private AnalyzedQuery build(SelectContext node, @Nullable OrderByContext orderBy) {
        List<List<Integer>> sets = group(node.groupBy());
        Expr having = node.having == null
                ? null
                : ExpressionAnalyzer.condition(node.having, afterList("HAVING clause", null));
        checkUngrouped(node.having, "HAVING");
        Expr qualify = node.qualify == null
                ? null
                : ExpressionAnalyzer.condition(node.qualify, afterList("QUALIFY clause", windows));
        checkUngrouped(node.qualify, "QUALIFY");
        if (qualify != null && windows.calls().uses() == 0) {
            throw Syntax.error(node.qualify, "The QUALIFY clause requires analytic function to be present");
        }
        List<SortKey> order = orderBy == null
                ? List.of()
                : OrderByAnalyzer.keys(
                        orderBy,
                        Lists.transform(list.items, item -> item.column),
                        afterList("ORDER BY clause", windows));
        checkUngrouped(orderBy, "ORDER BY");
        if (grouping != null) {
            plan = grouping.aggregate(plan, sets, aggregates);
            Stream.concat(list.structs.stream(), list.items.stream())
                    .forEach(item -> item.value = grouped(item.value, LIST, item.node));
        } else if (having != null) {
            throw Syntax.error(node.having, "The HAVING clause requires GROUP BY or aggregation to be present");
        }
        if (having != null) {
            filter(grouped(having, "HAVING clause", node.having));
        }
        addWindows();
        if (qualify != null) {
            filter(grouped(qualify, "QUALIFY clause", node.qualify));
        }
        return finish(node.selectList(), order, orderBy == null ? node : orderBy);
    }

    private Scope afterList(String clause, @Nullable SelectWindows allowed) {
        return outer.nested(names, new Clause(clause, aggregates, allowed)).withLocals(list);
    }

    private List<List<Integer>> group(@Nullable GroupByContext node) {
        if (node == null && aggregates.uses() == 0) {
            return List.of();
        }
        grouping = new GroupingKeys(plan, "neither grouped nor aggregated", outer.analysis());
        List<List<Integer>> sets = node == null
                ? List.of()
                : new GroupByAnalyzer(grouping, list, outer.nested(names, "GROUP BY")).analyze(node);
        hasGroupingSets = !sets.isEmpty();
        return sets;
    }

    private void checkUngrouped(@Nullable ParserRuleContext node, String clause) {
        if (node != null && grouping == null && aggregates.uses() > 0) {
            throw Syntax.error(
                    node,
                    "The " + clause
                            + " clause only allows aggregation if GROUP BY or SELECT list aggregation is present");
        }
    }

    private Expr grouped(Expr expr, String clause, ParserRuleContext node) {
        return grouping == null ? expr : grouping.above(expr, clause, node);
    }

    private void filter(Expr condition) {
        computeFor(List.of(condition));
        plan = new Rel.Filter(plan, condition);
    }

    private void addWindows() {
        if (windows.calls().uses() > 0) {
            List<WindowCall> calls = windows.calls().found().stream()
                    .map(found -> found.call().mapExpressions(expr -> grouped(expr, "Window", found.node())))
                    .toList();
            computeFor(new Rel.Window(plan, calls).expressions());
            plan = new Rel.Window(plan, calls);
        }
    }

    /** Computes the columns of the list that these expressions read. */
    private void computeFor(List<Expr> expressions) {
        Set<PlanColumn> used = ColumnReferences.of(expressions);
        compute(Stream.concat(list.structs.stream(), list.items.stream())
                .filter(item -> used.contains(item.column))
                .toList());
    }

    private void compute(List<SelectItem> items) {
        List<SelectItem> due = items.stream().filter(computed::add).toList();
        if (!due.isEmpty() && !list.structs.isEmpty()) {
            computeFor(due.stream().map(item -> item.value).toList());
        }
        plan = Relation.extend(plan, due.stream().map(SelectItem::assignment).toList());
    }

    private AnalyzedQuery finish(SelectListContext node, List<SortKey> written, ParserRuleContext orderNode) {
        List<SortKey> order = mapKeys(written, key -> grouped(key, "ORDER BY clause", orderNode));
        compute(list.structs);
        if (node.DISTINCT() != null) {
            return shape(node, distinct(order, orderNode));
        }
        if (!order.isEmpty()) {
            computeFor(order.stream().map(SortKey::value).toList());
            plan = new Rel.Sort(plan, order);
        }
        return shape(
                node,
                list.items.stream()
                        .map(item -> computed.contains(item) ? Assignment.keep(item.column) : item.assignment())
                        .toList());
    }

    private List<Assignment> distinct(List<SortKey> order, ParserRuleContext orderNode) {
        compute(list.items);
        GroupingKeys distinct = new GroupingKeys(plan, "not visible after SELECT DISTINCT", outer.analysis());
        List<Assignment> output = new ArrayList<>();
        for (SelectItem item : list.items) {
            if (!TypeResolver.isGroupable(item.column.type())) {
                throw Syntax.error(
                        item.node,
                        "Column " + item.name() + " of type " + TypeResolver.kind(item.column.type())
                                + " cannot be used in SELECT DISTINCT");
            }
            int key = distinct.addKey(item.column, item.node);
            distinct.addSynonym(item.value, key);
            output.add(Assignment.keep(distinct.keys().get(key).column()));
        }
        plan = distinct.aggregate(plan, List.of(), new CallList<>());
        if (!order.isEmpty()) {
            plan = new Rel.Sort(plan, mapKeys(order, key -> distinct.above(key, "ORDER BY clause", orderNode)));
        }
        return output;
    }

    private static List<SortKey> mapKeys(List<SortKey> keys, UnaryOperator<Expr> change) {
        return keys.stream()
                .map(key -> new SortKey(change.apply(key.value()), key.descending(), key.nullsFirst()))
                .toList();
    }

    /** The last step: the list's columns, or the one value of AS STRUCT or AS VALUE. */
    private AnalyzedQuery shape(SelectListContext node, List<Assignment> output) {
        if (node.VALUE() != null && output.size() != 1) {
            throw Syntax.error(node, "SELECT AS VALUE query must have exactly one column");
        }
        List<Operand> columns = new ArrayList<>();
        for (SelectItem item : list.items) {
            PlanColumn column = output.get(columns.size()).column();
            // Grouping sets can make even a literal NULL.
            columns.add(hasGroupingSets ? Operand.of(column) : AnalyzedQuery.stored(item.operand, column));
        }
        AnalyzedQuery result = new AnalyzedQuery(new Rel.Project(plan, output), columns, node.VALUE() != null);
        if (node.STRUCT() == null) {
            return result;
        }
        Operand struct = ConstructorAnalyzer.struct(result.names(), columns);
        Assignment row = Assignment.of("", struct.expr());
        return new AnalyzedQuery(
                new Rel.Project(result.plan(), List.of(row)),
                List.of(AnalyzedQuery.stored(struct, row.column())),
                true);
    }
}
