package dev.coppice.sql.analysis;

import dev.coppice.metadata.Routine;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.expression.SqlFunctionInliner;
import dev.coppice.sql.analysis.expression.ValueBindings;
import dev.coppice.sql.analysis.relation.FromItemAnalyzer;
import dev.coppice.sql.analysis.relation.JoinAnalyzer;
import dev.coppice.sql.analysis.relation.QueryExpressionAnalyzer;
import dev.coppice.sql.analysis.relation.SystemTime;
import dev.coppice.sql.analysis.relation.TableFunctionInliner;
import dev.coppice.sql.analysis.relation.TableReferenceAnalyzer;
import dev.coppice.sql.analysis.scope.AnalysisState;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FromClauseContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FromItemContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SystemTimeContext;
import dev.coppice.sql.parse.Span;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Turns the queries and expressions of one statement into typed plans. Every error in the text is a
 * {@link CoppiceException} with its place. {@link ResultNames} names a result's columns.
 */
public final class QueryAnalyzer {
    private final AnalysisState analysis = new AnalysisState(QueryExpressionAnalyzer::analyze);
    private final Scope root;

    public QueryAnalyzer(Environment environment) {
        root = Scope.root(analysis, environment);
    }

    /** Reports each expression of the statement's own text as it is resolved, perhaps more than once. */
    public void onExpression(BiConsumer<Expr, Span> listener) {
        analysis.onExpression((expr, node) -> listener.accept(expr, new Span(node)));
    }

    /** Whether nothing analyzed was left to chance. The environment knows the other reasons not to cache. */
    public boolean isCacheable() {
        return analysis.isDeterministic();
    }

    public Rel query(String text) {
        return query(SqlParser.query(text));
    }

    /** The plan's columns bear the result's names, which may be empty or repeated. */
    public Rel query(QueryContext node) {
        return plan(
                () -> QueryExpressionAnalyzer.analyze(node, root).flattened().plan());
    }

    /** A query whose columns take these types, each where it coerces. The caller compares what it gets. */
    public Rel query(QueryContext node, List<Type> targets) {
        return plan(() -> {
            AnalyzedQuery whole = QueryExpressionAnalyzer.analyze(node, root);
            boolean fillsOneColumn =
                    targets.size() == 1 && Coercions.coerces(whole.columns().get(0), targets.get(0));
            AnalyzedQuery result = fillsOneColumn ? whole : whole.flattened();
            List<Type> types = new ArrayList<>();
            for (Operand column : result.columns()) {
                Type target = types.size() < targets.size() ? targets.get(types.size()) : column.type();
                types.add(Coercions.coerces(column, target) ? target : column.type());
            }
            return result.coercedTo(types);
        });
    }

    /** The columns of a scan under an alias, as for the target of an UPDATE. */
    public static Relation relation(Scan scan, String alias) {
        return new Relation(scan, TableReferenceAnalyzer.columns(scan).as(alias));
    }

    public Relation from(FromClauseContext node) {
        Relation relation = AnalysisState.guarded(() -> JoinAnalyzer.analyze(node, root));
        return relation.withPlan(plan(relation::plan));
    }

    public Relation from(FromItemContext node) {
        Relation relation = AnalysisState.guarded(() -> FromItemAnalyzer.analyze(node, root));
        return relation.withPlan(plan(relation::plan));
    }

    /** {@code clause} is the place as an error names it, such as "UPDATE clause". */
    public Expr expression(ExpressionContext node, Namespace names, String clause) {
        return expr(() ->
                ExpressionAnalyzer.analyze(node, root.nested(names, clause)).expr());
    }

    /** An expression that takes the target type if it coerces. The caller compares what it gets. */
    public Expr expression(ExpressionContext node, Namespace names, String clause, Type target) {
        return expr(() -> {
            Operand operand = ExpressionAnalyzer.analyze(node, root.nested(names, clause));
            return Coercions.coerces(operand, target) ? Coercions.coerce(operand, target) : operand.expr();
        });
    }

    public Instant moment(SystemTimeContext node) {
        return AnalysisState.guarded(() -> SystemTime.of(node, root));
    }

    public Expr condition(ExpressionContext node, Namespace names, String clause) {
        return expr(() -> ExpressionAnalyzer.condition(node, root.nested(names, clause)));
    }

    /**
     * Checks the body of a function, none of whose parameters may be ANY TYPE, and gives the type of its result: for a
     * table function, a struct of its columns. An error's place is in the body.
     */
    public Type resultType(Routine routine) {
        analysis.noteRoutineCheck();
        Scope scope = Scope.root(analysis, root.environment().inside(routine.id()))
                .withLocals(SqlFunctionInliner.unknowns(routine));
        return AnalysisState.guarded(() -> routine.kind().isExpression()
                ? SqlFunctionInliner.bodyType(routine, scope)
                : TableFunctionInliner.body(routine, scope)
                        .as("")
                        .names()
                        .asStruct()
                        .type());
    }

    private Rel plan(Supplier<Rel> work) {
        return AnalysisState.guarded(() -> {
            Rel plan = work.get();
            analysis.checkDepth(plan);
            return ValueBindings.flatten(analysis.inline(plan), analysis);
        });
    }

    private Expr expr(Supplier<Expr> work) {
        Rel values = plan(() -> {
            Expr expr = work.get();
            return new Rel.Values(List.of(PlanColumn.fresh("", expr.type())), List.of(List.of(expr)));
        });
        return ((Rel.Values) values).rows().get(0).get(0);
    }
}
