package dev.coppice.sql.analysis.scope;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.MemberId;
import dev.coppice.metadata.Schema;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.optimizer.Inlining;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanBudget;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ArrayType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;

/** Holds what one statement's analysis has met so far, and refuses a statement that is too deep or too complex. */
public final class AnalysisState {
    /** Of expressions, and of plans. Everything after the analyzer walks them by recursion. */
    public static final int MAX_DEPTH = 500;

    private final NestedQueryAnalyzer nestedQueries;

    /** The views and routines being inlined, one inside the next. */
    final Set<MemberId> inlining = new HashSet<>();

    final Map<Inliner.ViewKey, Inliner.View> views = new HashMap<>();

    /** The most views and routines that have been inside each other, since the innermost view began. */
    int mostInlined;

    private final Set<PlanColumn> bindingResults = new HashSet<>();
    private final Map<Expr, ParserRuleContext> references = new IdentityHashMap<>();
    private final Map<String, QueryContext> queries = new HashMap<>();
    private final Map<String, ExpressionContext> expressions = new HashMap<>();
    private final PlanBudget budget = new PlanBudget();
    private final Map<Long, Integer> sharedDepths = new HashMap<>();
    private BiConsumer<Expr, ParserRuleContext> listener = (expr, node) -> {};
    private int volatileCalls;
    private boolean samples;
    private boolean reuses;
    private boolean checksRoutine;
    private int depth;

    public AnalysisState(NestedQueryAnalyzer nestedQueries) {
        this.nestedQueries = nestedQueries;
    }

    NestedQueryAnalyzer nestedQueries() {
        return nestedQueries;
    }

    /** The columns of the subqueries that stand for volatile values until the plan is flattened. */
    public Set<PlanColumn> bindingResults() {
        return bindingResults;
    }

    /** Where each reference to a column was written. Equal references are distinct objects. */
    public Map<Expr, ParserRuleContext> references() {
        return references;
    }

    public void onExpression(BiConsumer<Expr, ParserRuleContext> newListener) {
        listener = newListener;
    }

    /** Tells the listener, unless the expression is in the text of a view or a routine. */
    public void resolved(Expr expr, ParserRuleContext node) {
        if (inlining.isEmpty()) {
            listener.accept(expr, node);
        }
    }

    public void countVolatileCall() {
        volatileCalls++;
    }

    public int volatileCalls() {
        return volatileCalls;
    }

    public void noteRoutineCheck() {
        checksRoutine = true;
    }

    /** Whether a routine's body is being checked, so that its parameters have no values. */
    public boolean checksRoutine() {
        return checksRoutine;
    }

    public void noteSample() {
        samples = true;
    }

    public boolean isDeterministic() {
        return !samples && volatileCalls == 0;
    }

    public QueryContext parseQuery(String text) {
        return queries.computeIfAbsent(text, SqlParser::query);
    }

    public ExpressionContext parseExpression(String text) {
        return expressions.computeIfAbsent(text, SqlParser::expression);
    }

    void noteReuse() {
        reuses = true;
    }

    /** The plan with only those parts of its CTEs and views shared that are worth it. */
    public Rel inline(Rel plan) {
        return reuses ? Inlining.apply(plan, budget) : plan;
    }

    PlanBudget budget() {
        return budget;
    }

    public void spend(int more) {
        budget.spend(more);
    }

    public void spendOnTable(int columns) {
        budget.spendOnTable(columns);
    }

    /** A struct of two structs doubles in size at no cost in text. */
    public void spendOnType(Type type) {
        int fields = fieldCount(type);
        if (fields > Schema.MAX_COLUMNS) {
            throw CoppiceException.invalidQuery(
                    "A STRUCT can have at most " + Schema.MAX_COLUMNS + " fields, nested ones included");
        }
        spend(fields / 8);
    }

    private static int fieldCount(Type type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream()
                    .mapToInt(field -> 1 + fieldCount(field.type()))
                    .sum();
        }
        return type instanceof ArrayType array ? fieldCount(array.element()) : 0;
    }

    public void descend() {
        spend(1);
        if (++depth > MAX_DEPTH) {
            throw tooDeep();
        }
    }

    public void ascend() {
        depth--;
    }

    /** Refuses a plan that inlining has made too deep, though no part of its text was. */
    public void checkDepth(Rel plan) {
        if (budget.spent() > MAX_DEPTH && depthOf(plan) > MAX_DEPTH) {
            throw tooDeep();
        }
    }

    private int depthOf(Rel plan) {
        if (plan instanceof Rel.Shared reader) {
            Integer known = sharedDepths.get(reader.id());
            int levels = known == null ? depthOf(reader.plan()) : known;
            sharedDepths.put(reader.id(), levels);
            return levels;
        }
        int levels = 0;
        for (Rel input : plan.inputs()) {
            levels = Math.max(levels, depthOf(input) + 1);
        }
        return Math.max(levels, depthOver(plan.expressions()));
    }

    private int depthOver(List<Expr> parts) {
        int levels = 0;
        for (Expr part : parts) {
            int within = part instanceof Expr.Subquery subquery ? depthOf(subquery.plan()) + 1 : 0;
            levels = Math.max(levels, Math.max(within, depthOver(part.children())) + 1);
        }
        return levels;
    }

    /** Inlining can stack deep expressions on each other before their depth is measured. */
    public static <T> T guarded(Supplier<T> work) {
        try {
            return work.get();
        } catch (StackOverflowError e) {
            throw tooDeep();
        }
    }

    public static CoppiceException tooDeep() {
        return new CoppiceException(
                Reason.RESOURCES_EXCEEDED,
                "The query is nested too deeply: with its views and functions it may have " + MAX_DEPTH + " levels");
    }
}
