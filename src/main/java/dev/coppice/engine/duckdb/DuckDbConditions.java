package dev.coppice.engine.duckdb;

import dev.coppice.engine.render.ConditionSql;
import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.RenderScope;
import dev.coppice.engine.render.SelectBuilder;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.Rel;
import java.util.List;
import java.util.stream.Collectors;

/** Left to itself, DuckDB also evaluates all the operands of an AND or an OR that is a value. */
final class DuckDbConditions extends ConditionSql {
    /** A guard is written twice, so each level of guards within guards doubles the text. */
    private static final int MOST_REPEATED_LEVELS = 3;

    private final ExprSql expressions;

    private final LongChoices choices;

    DuckDbConditions(RenderScope scope, ExprSql expressions, LongChoices choices) {
        super(scope, expressions);
        this.expressions = expressions;
        this.choices = choices;
    }

    @Override
    protected List<Expr> shortened(List<Expr> operands, boolean every, boolean startsAtFirst) {
        return choices.shortened(operands, every, startsAtFirst);
    }

    /** DuckDB makes a join of a long IN list that stands alone in WHERE, which is faster than a call of Java. */
    @Override
    protected String whole(Expr part) {
        boolean negated = part instanceof Expr.Call not && not.is(Operator.NOT);
        if ((negated ? part.children().get(0) : part) instanceof Expr.Call in
                && LongChoices.isLong(in)
                && LongLists.isHashable(in)
                && expressions.isCheap(in.argument(0))) {
            String value = expressions.sql(in.argument(0));
            String members = expressions.list(LongLists.members(in));
            // Its readers would try each member of a NOT IN in turn.
            return "(" + value + (negated ? " NOT IN (SELECT unnest([" + members + "])))" : " IN (" + members + "))");
        }
        return test(part);
    }

    /** DuckDB holds back what it knows can fail, and must be told of calls into Java. */
    @Override
    protected boolean isMovable(String test, Rel step) {
        return JavaFunctions.isCalledBy(test);
    }

    @Override
    protected SelectBuilder filterLast(SelectBuilder rows, String guards, String test) {
        return rows.where(last(test));
    }

    @Override
    protected String last(String test) {
        return "__internal_barrier(" + test + ")";
    }

    /** The value of an AND or an OR that needs guards. */
    String value(Expr.Call call) {
        Expr first = call.argument(0);
        return isRepeatable(first, MOST_REPEATED_LEVELS)
                ? guarded(call)
                : expressions.letWithin(call, first, () -> guarded(call));
    }

    private String guarded(Expr.Call call) {
        boolean every = call.is(Operator.AND);
        List<Expr> operands = call.arguments();
        String all = operands.stream().map(expressions::sql).collect(Collectors.joining(every ? " AND " : " OR "));
        return operands.subList(0, operands.size() - 1).stream()
                .filter(guard -> expressions.isCheap(guard) || isRepeatable(guard, MOST_REPEATED_LEVELS))
                .map(guard -> every
                        ? " WHEN NOT " + expressions.sql(guard) + " THEN false"
                        : " WHEN " + expressions.sql(guard) + " THEN true")
                .collect(Collectors.joining("", "CASE", " ELSE " + all + " END"));
    }

    private static boolean isRepeatable(Expr expr, int levels) {
        int left = isConnective(expr) ? levels - 1 : levels;
        return left >= 0
                && !(expr instanceof Expr.Subquery)
                && !Functions.isVolatile(expr)
                && expr.children().stream().allMatch(child -> isRepeatable(child, left));
    }
}
