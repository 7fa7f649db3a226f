package dev.coppice.engine.spark.sql;

import dev.coppice.engine.render.Dialect;
import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.FoldSql;
import dev.coppice.engine.render.RelSql;
import dev.coppice.engine.render.SelectBuilder;
import dev.coppice.engine.render.SubqueryForms;
import dev.coppice.metadata.FileGroup;
import dev.coppice.pruning.ReferencedFields;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What is Spark's own in writing the steps of a plan. */
final class SparkSteps extends RelSql {
    private final ExprSql expressions;
    private final SparkScans scans;

    private SparkSteps(Rel plan, StatementReferences references, Function<Scan, List<FileGroup>> inputs) {
        super(SparkSyntax.INSTANCE, inputs);
        this.expressions = new SparkExpressions(scope, references, this::select);
        this.scans = new SparkScans(scope, expressions, references, new ReferencedFields(plan));
    }

    /** A query whose columns are those of the plan, in the types that Java reads. */
    static String statement(Rel plan, StatementReferences references, Function<Scan, List<FileGroup>> inputs) {
        SparkSteps writer = new SparkSteps(plan, references, inputs);
        if (SubqueryForms.mentions(plan, writer::skipsAQuery)) {
            throw new Refusal("a subquery that reads a column from two queries out");
        }
        return writer.withClause(plan, step -> new SparkSteps(step, references, inputs))
                + writer.results(plan).inOrder();
    }

    private boolean skipsAQuery(Expr outer) {
        return outer instanceof Expr.Subquery middle
                && expressions.needsJoin(middle)
                && SubqueryForms.mentions(
                        middle.plan(),
                        node -> node instanceof Expr.Subquery inner
                                && expressions.needsJoin(inner)
                                && SubqueryForms.readsBeyond(inner.plan(), middle.plan()));
    }

    private SelectBuilder results(Rel plan) {
        SelectBuilder rows = select(plan);
        List<PlanColumn> results = new ArrayList<>();
        for (PlanColumn column : plan.columns()) {
            PlanColumn result = PlanColumn.fresh("", column.type());
            scope.define(result, SparkTypes.toJava(scope.sqlOf(column), column.type()) + " AS " + scope.freshName());
            results.add(result);
        }
        return rows.compute(results);
    }

    @Override
    protected SelectBuilder select(Rel plan) {
        if (plan instanceof Rel.SetOperation operation && operation.kind() != Rel.SetOperation.Kind.UNION_ALL) {
            plan.columns().forEach(column -> SparkTypes.requireComparable(column.type()));
        }
        if (plan instanceof Rel.Join join && join.kind() != Rel.Join.Kind.INNER && hasInAsValue(join.condition())) {
            throw new Refusal("NOT IN, or IN as a value, over a subquery in an outer join's condition");
        }
        return super.select(plan);
    }

    /** In ON, Spark overlooks a NULL among the subquery's rows. IN UNNEST of a subquery's array is written as IN. */
    private boolean hasInAsValue(Expr condition) {
        return Conditions.conjuncts(condition).stream()
                .flatMap(part -> part.children().stream())
                .anyMatch(part -> part.contains(node -> node instanceof Expr.Subquery subquery
                        && (subquery.kind() == Expr.Subquery.Kind.IN || subquery.kind() == Expr.Subquery.Kind.ARRAY)
                        && expressions.needsJoin(subquery)));
    }

    /**
     * Spark moves a condition below a projection by writing out the columns that it reads, so each level of a long chain
     * would multiply its size. The optimizer has moved what is worth moving.
     */
    @Override
    protected SelectBuilder project(Rel.Project step) {
        SelectBuilder rows = super.project(step);
        if (computes(step)
                && step.input().nodes().stream().filter(SparkSteps::computes).count() >= 2) {
            step.assignments().stream()
                    .filter(each -> !each.value().children().isEmpty())
                    .forEach(each -> scope.define(each.column(), SparkSyntax.pinned(scope.sqlOf(each.column()))));
        }
        return rows;
    }

    private static boolean computes(Rel step) {
        return step instanceof Rel.Project
                && !step.expressions().stream()
                        .allMatch(value -> value.children().isEmpty());
    }

    @Override
    protected ExprSql expressions() {
        return expressions;
    }

    @Override
    protected FoldSql folds(SelectBuilder rows) {
        return new SparkFolds(expressions, rows);
    }

    @Override
    protected SelectBuilder read(Scan scan, FileGroup group) {
        return scans.read(scan, group);
    }

    @Override
    protected SelectBuilder aggregate(Rel.Aggregate step) {
        if (GroupingSets.areIn(step)) {
            return select(new GroupingSets(step).expanded());
        }
        return step.columns().isEmpty() ? select(Rel.Values.ONE_ROW) : super.aggregate(step);
    }

    /** Spark's ORDER BY takes no correlated subquery, and would draw a RAND anew for each comparison. */
    @Override
    protected SelectBuilder sort(SelectBuilder rows, List<SortKey> keys) {
        List<Expr> values = keys.stream().map(SortKey::value).toList();
        if (values.stream().allMatch(expressions::isCheap)) {
            return super.sort(rows, keys);
        }
        List<PlanColumn> columns = rows.columns();
        Iterator<PlanColumn> named = expressions.append(rows, values).iterator();
        return super.sort(
                rows.choose(columns),
                keys.stream()
                        .map(key -> new SortKey(named.next(), key.descending(), key.nullsFirst()))
                        .toList());
    }

    /** Spark's VALUES takes only constants, and deals its rows out to several tasks. An array keeps their order. */
    @Override
    protected SelectBuilder listed(Rel.Values values) {
        List<PlanColumn> columns = values.columns();
        StructType type = Dialect.structOf(columns);
        Expr array = new Expr.MakeArray(
                values.rows().stream()
                        .<Expr>map(row -> new Expr.MakeStruct(row, type))
                        .toList(),
                new ArrayType(type));
        PlanColumn row = PlanColumn.fresh("", type);
        return select(new Rel.Project(
                new Rel.Unnest(Rel.Values.ONE_ROW, array, row, null, Expr.Literal.TRUE, false),
                IntStream.range(0, columns.size())
                        .mapToObj(i -> new Assignment(columns.get(i), new Expr.Field(row, i)))
                        .toList()));
    }

    @Override
    protected SelectBuilder explode(SelectBuilder rows, Rel.Unnest unnest, PlanColumn offset, boolean numbered) {
        // Spark's LATERAL VIEW takes no subquery, and no column of an outer query.
        Expr array = scope.isInSubquery() || unnest.array().contains(expressions::needsJoin)
                ? expressions.append(rows, List.of(unnest.array())).get(0)
                : unnest.array();
        String source = rows.asSource();
        String elements = "posexplode(" + expressions.sql(array) + ") " + scope.freshName() + " AS "
                + scope.declare(offset) + ", " + scope.declare(unnest.element());
        scope.define(offset, SparkSyntax.INSTANCE.cast(scope.sqlOf(offset), ScalarType.INT64));
        return new SelectBuilder(
                        scope, source + " LATERAL VIEW " + (unnest.outer() ? "OUTER " : "") + elements, List.of())
                .compute(unnest.columns());
    }

    @Override
    protected SelectBuilder limit(SelectBuilder rows, long count, long offset) {
        if (offset > Integer.MAX_VALUE || count > Integer.MAX_VALUE - offset) {
            throw new Refusal("a LIMIT that reaches past row " + Integer.MAX_VALUE);
        }
        return rows.limit(count, offset);
    }

    @Override
    protected SelectBuilder recursive(Rel.Recursive recursive) {
        throw new Refusal("WITH RECURSIVE");
    }
}
