package dev.coppice.engine.render;

import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import java.util.List;
import java.util.Set;

/** Other forms of the outer joins that the engines lack or run slowly. */
final class OuterJoins {

    private OuterJoins() {}

    /** An engine would try every pair of rows. */
    static boolean matchesNothing(Rel.Join join) {
        return join.kind() != Rel.Join.Kind.INNER
                && join.condition() instanceof Expr.Literal literal
                && !literal.equals(Expr.Literal.TRUE);
    }

    /** A join that matches nothing, as the rows of the sides that it keeps. */
    static Rel unmatched(Rel.Join join) {
        List<Rel> kept = switch (join.kind()) {
            case LEFT -> List.of(join.left());
            case RIGHT -> List.of(join.right());
            default -> List.of(join.left(), join.right());
        };
        List<PlanColumn> columns = join.columns();
        return new Rel.SetOperation(
                Rel.SetOperation.Kind.UNION_ALL,
                kept.stream().map(side -> padded(side, columns)).toList(),
                columns);
    }

    private static Rel padded(Rel side, List<PlanColumn> columns) {
        Set<PlanColumn> own = Set.copyOf(side.columns());
        return new Rel.Project(
                side,
                columns.stream()
                        .map(column ->
                                Assignment.of("", own.contains(column) ? column : Expr.Literal.nullOf(column.type())))
                        .toList());
    }

    /** A LEFT JOIN with a condition, as one with none on the elements that meet it. */
    static Rel overMatches(Rel.Unnest unnest) {
        Rel matches = new Rel.Unnest(
                Rel.Values.ONE_ROW, unnest.array(), unnest.element(), unnest.offset(), unnest.condition(), false);
        List<PlanColumn> added = matches.columns();
        Expr pair = new Expr.MakeStruct(List.copyOf(added), Dialect.structOf(added));
        Expr array = new Expr.Subquery(
                Expr.Subquery.Kind.ARRAY, new Rel.Project(matches, List.of(Assignment.of("", pair))), null);
        PlanColumn match = PlanColumn.fresh("", pair.type());
        return new Rel.Project(
                new Rel.Unnest(unnest.input(), array, match, null, Expr.Literal.TRUE, true),
                unnest.columns().stream()
                        .map(column -> added.contains(column)
                                ? new Assignment(column, new Expr.Field(match, added.indexOf(column)))
                                : Assignment.keep(column))
                        .toList());
    }
}
