package dev.coppice.engine.spark.sql;

import dev.coppice.engine.render.ConditionSql;
import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.RenderScope;
import dev.coppice.engine.render.SelectBuilder;
import dev.coppice.engine.render.SubqueryForms;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;

/** Spark evaluates AND and OR from the left, but moves each part of a condition as far down the plan as it can. */
final class SparkConditions extends ConditionSql {
    private final RenderScope scope;
    private final ExprSql expressions;

    SparkConditions(RenderScope scope, ExprSql expressions) {
        super(scope, expressions);
        this.scope = scope;
        this.expressions = expressions;
    }

    @Override
    public String test(Expr condition) {
        boolean negated = condition instanceof Expr.Call call && call.is(Operator.NOT);
        return (negated ? condition.children().get(0) : condition) instanceof Expr.Subquery in
                        && in.kind() == Expr.Subquery.Kind.IN
                        && expressions.needsJoin(in)
                ? expressions.membership(in, negated ? "NOT IN" : "IN")
                : super.test(condition);
    }

    @Override
    protected boolean isMovable(String test, Rel step) {
        return scope.isInSubquery() || !(step instanceof Scan) || SubqueryForms.mentions(step, expressions::needsJoin);
    }

    /**
     * Spark allows nothing unpredictable where it must turn a subquery into a join, nor in ON. In a subquery the test
     * takes its guards along, in a form that Spark does not split.
     */
    @Override
    protected SelectBuilder filterLast(SelectBuilder rows, String guards, String test) {
        return scope.isInSubquery()
                ? rows.where("coalesce(CASE WHEN " + guards + " THEN " + test + " END, false)")
                : rows.enclose().where(SparkSyntax.pinned(test));
    }

    @Override
    protected String last(String test) {
        return test;
    }
}
