package dev.coppice.engine.spark.sql;

import dev.coppice.engine.render.ConditionSql;
import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.Scope;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.Rel;

/** Spark evaluates AND and OR from the left, but moves each part of a condition as far down a join as it can. */
final class SparkConditions extends ConditionSql {
    private final Scope scope;
    private final ExprSql expressions;

    SparkConditions(Scope scope, ExprSql expressions) {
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
        return joins(step);
    }

    /** Spark allows nothing unpredictable in ON, or where it must turn a subquery into a join. */
    @Override
    protected String barrier(String test, boolean inJoin) {
        return inJoin || scope.isInSubquery()
                ? test
                : "CASE WHEN " + SparkSyntax.UNPREDICTABLE_TRUTH + " THEN " + test + " END";
    }
}
