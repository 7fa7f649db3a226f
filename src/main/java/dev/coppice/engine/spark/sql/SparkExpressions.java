package dev.coppice.engine.spark.sql;

import dev.coppice.engine.render.ConditionSql;
import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.Marks;
import dev.coppice.engine.render.OrderKey;
import dev.coppice.engine.render.RenderScope;
import dev.coppice.engine.render.SelectBuilder;
import dev.coppice.engine.render.SubqueryForms;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** What is Spark's own in writing expressions. */
final class SparkExpressions extends ExprSql {
    /** That of an argument with four operators, each on the result of the last. */
    private static final int MOST_REPEATED_WEIGHT = 48;

    private final StatementReferences references;
    private final ConditionSql conditions;

    SparkExpressions(RenderScope scope, StatementReferences references, Function<Rel, SelectBuilder> plans) {
        super(scope, SparkSyntax.INSTANCE, plans);
        this.references = references;
        this.conditions = new SparkConditions(scope, this);
    }

    @Override
    public ConditionSql conditions() {
        return conditions;
    }

    /**
     * Spark generates no code for a lambda, so a short argument is simply written again. A long one goes to the Java
     * body, which takes it once, if there is one.
     */
    @Override
    protected String apply(BoundCall call, Marks marks) {
        Supplier<String> javaCall = () -> javaCall(call, marks.arguments());
        Supplier<String> filled = () -> marks.fill(call.type(), this, javaCall);
        if (marks.written(2, argument -> weight(argument, MOST_REPEATED_WEIGHT) > MOST_REPEATED_WEIGHT)
                .isEmpty()) {
            return filled.get();
        }
        return call.hasWholeBody() ? javaCall.get() : let(marks.written(1, argument -> !isCheap(argument)), filled);
    }

    /** A measure of its SQL's length, if each call writes its arguments twice. Counting stops past the limit. */
    private int weight(Expr expr, int limit) {
        if (isCheap(expr)) {
            return 1;
        }
        if (limit < 1 || expr instanceof Expr.Subquery || Functions.isVolatile(expr)) {
            return MOST_REPEATED_WEIGHT + 1;
        }
        int factor = expr instanceof Expr.Call || expr instanceof Expr.Cast ? 2 : 1;
        int weight = 0;
        for (Expr child : expr.children()) {
            weight += weight > limit ? 0 : factor * weight(child, (limit - weight) / factor);
        }
        return weight;
    }

    private String javaCall(BoundCall call, List<Expr> arguments) {
        String row = SparkSyntax.INSTANCE.struct(arguments.stream()
                .map(argument -> SparkTypes.toJava(sql(argument), argument.type()))
                .toList());
        return SparkTypes.fromJava(references.nameOf(new JavaCall(call, arguments)) + "(" + row + ")", call.type());
    }

    /** Spark gives FALSE for NULL from both IN and NOT IN, which only a condition can overlook. */
    @Override
    protected String in(Expr.Subquery in) {
        if (Traits.isVolatile(in) || SubqueryForms.isVolatile(in.plan())) {
            throw new Refusal("IN over random values, outside a condition");
        }
        return "CASE WHEN " + membership(in, "IN") + " THEN true WHEN " + membership(in, "NOT IN") + " THEN false END";
    }

    @Override
    public String membership(Expr.Subquery in, String keyword) {
        SparkTypes.requireComparable(in.plan().columns().get(0).type());
        return super.membership(in, keyword);
    }

    @Override
    protected String collect(String value, List<OrderKey> order) {
        return SparkLists.valuesInOrder("collect_list(" + SparkLists.entry(value, order) + ")", order);
    }

    @Override
    protected String sortTerm(Expr value) {
        SparkTypes.requireComparable(value.type());
        return sql(value);
    }
}
