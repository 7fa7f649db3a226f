package dev.coppice.sql.optimizer;

import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import java.util.List;

/** A constant evaluator computes expressions that read no column and hold no subquery. */
@FunctionalInterface
public interface ConstantEvaluator {

    /** Their values, in order. If any of them fails, this throws its {@code CoppiceException}. */
    List<Literal> evaluate(List<Expr> constants);
}
