package dev.coppice.execution.result;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.SortKey;
import java.util.List;

/**
 * Orders a result by one column, or by a field of a struct.
 *
 * @param path the column's place, from 0, and then the field's in each struct on the way
 */
public record RowOrder(List<Integer> path, boolean descending) {

    SortKey keyOver(List<PlanColumn> columns) {
        Expr value = columns.get(path.get(0));
        for (int field : path.subList(1, path.size())) {
            value = new Expr.Field(value, field);
        }
        if (!value.type().isOrderable()) {
            throw CoppiceException.invalid("A result cannot be sorted by a value of type "
                    + value.type().sql());
        }
        return descending ? SortKey.descending(value) : SortKey.ascending(value);
    }
}
