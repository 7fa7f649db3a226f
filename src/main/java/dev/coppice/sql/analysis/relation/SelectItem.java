package dev.coppice.sql.analysis.relation;

import dev.coppice.sql.function.Operand;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import org.antlr.v4.runtime.ParserRuleContext;

/** One column of a SELECT list. */
final class SelectItem {
    final Operand operand;
    final PlanColumn column;
    final ParserRuleContext node;
    final boolean hasAggregate;
    final boolean hasWindow;

    /** What computes the column. It starts as the operand, and comes to read the keys of a GROUP BY. */
    Expr value;

    SelectItem(String name, Operand operand, ParserRuleContext node, boolean hasAggregate, boolean hasWindow) {
        this.operand = operand;
        this.column = PlanColumn.fresh(name, operand.type());
        this.node = node;
        this.hasAggregate = hasAggregate;
        this.hasWindow = hasWindow;
        this.value = operand.expr();
    }

    SelectItem part(String name, Expr part) {
        return new SelectItem(name, Operand.of(part), node, hasAggregate, hasWindow);
    }

    Assignment assignment() {
        return new Assignment(column, value);
    }

    String name() {
        return column.name();
    }

    /** Whether it only reads a column, or a field of one, so that reading it again costs nothing. */
    boolean isPath() {
        return !operand.expr().contains(expr -> !(expr instanceof PlanColumn || expr instanceof Expr.Field));
    }
}
