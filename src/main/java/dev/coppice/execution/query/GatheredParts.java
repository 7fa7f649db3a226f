package dev.coppice.execution.query;

import com.google.common.base.Suppliers;
import dev.coppice.pruning.ReferencedFields;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** This pass has each ARRAY_AGG gather only the elements, and the fields of them, that the query goes on to read. */
final class GatheredParts {
    private static final long ALL = Integer.MAX_VALUE;

    private final Supplier<ReferencedFields> fields;

    private GatheredParts(Rel plan) {
        fields = Suppliers.memoize(() -> new ReferencedFields(plan));
    }

    static Rel trim(Rel plan) {
        return plan.rewrite(new GatheredParts(plan)::trimStep);
    }

    private Rel trimStep(Rel step) {
        if (step instanceof Rel.Project project && project.input() instanceof Rel.Aggregate) {
            return step.map(
                    input -> input.mapCalls(call -> gathers(call) ? withLimit(call, project) : call),
                    UnaryOperator.identity());
        }
        return step instanceof Rel.Aggregate ? step.mapCalls(call -> gathers(call) ? withFields(call) : call) : step;
    }

    private static boolean gathers(AggregateCall call) {
        return call.function().equals("ARRAY_AGG") && !call.distinct();
    }

    private static AggregateCall withLimit(AggregateCall call, Rel.Project reader) {
        long count = elementsRead(call.column(), reader.expressions());
        return count == 0 || count >= ALL ? call : call.limitedTo(count);
    }

    private static long elementsRead(PlanColumn array, List<Expr> readers) {
        return readers.stream()
                .mapToLong(reader -> elementsRead(array, reader))
                .max()
                .orElse(0);
    }

    private static long elementsRead(PlanColumn array, Expr reader) {
        if (reader instanceof Expr.Call call
                && (call.is(Operator.ARRAY_OFFSET) || call.is(Operator.ARRAY_ORDINAL))
                && call.argument(0).equals(array)
                && call.argument(1) instanceof Expr.Literal index
                && index.value() instanceof Long place) {
            long count = call.is(Operator.ARRAY_OFFSET) ? place + 1 : place;
            return count > 0 ? count : ALL;
        }
        return reader.equals(array) || reader instanceof Expr.Subquery ? ALL : elementsRead(array, reader.children());
    }

    private AggregateCall withFields(AggregateCall call) {
        if (!(call.arguments().get(0) instanceof Expr.MakeStruct row)) {
            return call;
        }
        List<List<Integer>> paths = fields.get().pathsOf(call.column());
        if (paths.contains(List.of())) {
            return call;
        }
        List<Expr> kept = IntStream.range(0, row.fields().size())
                .mapToObj(i -> ReferencedFields.within(paths, i).isEmpty()
                        ? Expr.Literal.nullOf(row.type().typeAt(i))
                        : row.fields().get(i))
                .toList();
        return call.as(call.function(), List.of(new Expr.MakeStruct(kept, row.type())));
    }
}
