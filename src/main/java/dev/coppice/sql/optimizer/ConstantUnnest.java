package dev.coppice.sql.optimizer;

import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.Values;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A table that is matched with a long constant array is a join. As an UNNEST, each row would meet every element. */
final class ConstantUnnest {
    private static final int FEWEST_ELEMENTS = 16;

    private ConstantUnnest() {}

    /** @param conditions those on its rows, beside its own */
    static boolean isJoin(Rel.Unnest unnest, List<Expr> conditions) {
        Expr array = unnest.array();
        if (!Traits.columnsOf(array).isEmpty() || Traits.isVolatile(array) || isShort(array)) {
            return false;
        }
        Set<PlanColumn> ofRows = Set.copyOf(unnest.input().columns());
        return Stream.concat(conditions.stream(), Conditions.conjuncts(unnest.condition()).stream())
                        .map(Traits::columnsOf)
                        .anyMatch(read -> read.contains(unnest.element()) && !Collections.disjoint(read, ofRows))
                && !unnest.input().scans().isEmpty();
    }

    private static boolean isShort(Expr array) {
        if (array instanceof Expr.Literal literal) {
            return literal.value() == null || Values.parts(literal.value()).size() < FEWEST_ELEMENTS;
        }
        return array instanceof Expr.MakeArray list && list.elements().size() < FEWEST_ELEMENTS;
    }

    static Rel.Join asJoin(Rel.Unnest unnest) {
        Rel elements = new Rel.Unnest(
                Rel.Values.ONE_ROW, unnest.array(), unnest.element(), unnest.offset(), Expr.Literal.TRUE, false);
        return new Rel.Join(
                unnest.outer() ? Rel.Join.Kind.LEFT : Rel.Join.Kind.INNER,
                unnest.input(),
                ListedRows.shorten(elements),
                unnest.condition());
    }
}
