package dev.coppice.sql.plan;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Defines a column by the expression that computes it. One whose value is the column itself passes that on unchanged.
 */
public record Assignment(PlanColumn column, Expr value) {

    /** A fresh column that holds the value. */
    public static Assignment of(String name, Expr value) {
        return new Assignment(PlanColumn.fresh(name, value.type()), value);
    }

    public static Assignment keep(PlanColumn column) {
        return new Assignment(column, column);
    }

    static List<Assignment> mapAll(List<Assignment> assignments, UnaryOperator<Expr> change) {
        return assignments.stream()
                .map(each -> new Assignment(each.column, change.apply(each.value)))
                .toList();
    }
}
