package dev.coppice.pruning.filter;

import com.google.common.collect.Range;
import dev.coppice.metadata.Column;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A table's column, perhaps inside functions that can be undone.
 *
 * @param type the type of the whole expression
 * @param inverse gives the column's values for which the expression has one of some values
 */
record ColumnOperand(Column column, ScalarType type, UnaryOperator<Domain> inverse, Wrapping wrapping) {

    static Optional<ColumnOperand> of(Expr expression, Scan scan) {
        if (!(expression.type() instanceof ScalarType type)) {
            return Optional.empty();
        }
        if (expression instanceof PlanColumn column) {
            return scan.sourceOf(column)
                    .filter(source -> !source.equals(Column.FILE_NAME) && !source.equals(Column.FILE_ROW))
                    .map(source -> new ColumnOperand(source, type, UnaryOperator.identity(), Wrapping.BARE));
        }
        return Wrappers.of(expression)
                .flatMap(wrapper -> of(wrapper.argument(), scan)
                        .map(inner -> new ColumnOperand(
                                inner.column,
                                type,
                                values -> inner.inverse.apply(wrapper.inverse().apply(values)),
                                wrapper.wrapping().around(inner.wrapping))));
    }

    /** The same, where BigQuery would not see it. */
    ColumnOperand hidden() {
        return new ColumnOperand(column, type, inverse, Wrapping.OTHER);
    }

    /** TRUE for these values, NULL for NULL, and otherwise FALSE. */
    TruthValues isIn(Domain values) {
        Domain passing = inverse.apply(values);
        Domain known = inverse.apply(Domain.of(type, Range.<Point>all()).withNaN(true));
        return new TruthValues(test(passing), test(Domain.intersection(List.of(known, passing.complement()))));
    }

    /** TRUE for these values and otherwise FALSE. BigQuery prunes by such a test only on a bare or pseudo column. */
    TruthValues is(Domain values) {
        Wrapping seen = wrapping == Wrapping.BARE || column.isPseudo() ? wrapping : Wrapping.OTHER;
        return TruthValues.neverNull(new RowTest.OnColumn(column, inverse.apply(values), seen));
    }

    private RowTest test(Domain values) {
        return new RowTest.OnColumn(column, values, wrapping);
    }
}
