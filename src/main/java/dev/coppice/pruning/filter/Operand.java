package dev.coppice.pruning.filter;

import com.google.common.collect.Range;
import dev.coppice.model.Column;
import dev.coppice.model.ScalarType;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Scan;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A table's column, perhaps inside functions that can be undone.
 *
 * @param type the type of the whole expression
 * @param inverse gives the column's values for which the expression has one of some values
 */
record Operand(Column column, ScalarType type, UnaryOperator<Domain> inverse, Wrapping wrapping) {

    static Optional<Operand> of(Expr expression, Scan scan) {
        if (!(expression.type() instanceof ScalarType type)) {
            return Optional.empty();
        }
        if (expression instanceof PlanColumn column) {
            return scan.sourceOf(column)
                    .filter(source -> !source.equals(Column.FILE_NAME) && !source.equals(Column.FILE_ROW))
                    .map(source -> new Operand(source, type, UnaryOperator.identity(), Wrapping.BARE));
        }
        return Wrappers.of(expression)
                .flatMap(wrapper -> of(wrapper.argument(), scan)
                        .map(inner -> new Operand(
                                inner.column,
                                type,
                                values -> inner.inverse.apply(wrapper.inverse().apply(values)),
                                wrapper.wrapping().around(inner.wrapping))));
    }

    /** TRUE for these values, NULL for NULL, and otherwise FALSE. */
    Outcome isIn(Domain values) {
        Domain passing = inverse.apply(values);
        Domain known = inverse.apply(Domain.of(type, Range.<Point>all()).withNaN(true));
        return new Outcome(test(passing), test(Domain.intersection(List.of(known, passing.complement()))));
    }

    /** TRUE for these values and otherwise FALSE. BigQuery prunes by such a test only on a bare or pseudo column. */
    Outcome is(Domain values) {
        Wrapping seen = wrapping == Wrapping.BARE || column.isPseudo() ? wrapping : Wrapping.OTHER;
        return Outcome.neverNull(new RowTest.OnColumn(column, inverse.apply(values), seen));
    }

    private RowTest test(Domain values) {
        return new RowTest.OnColumn(column, values, wrapping);
    }
}
