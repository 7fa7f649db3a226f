package dev.coppice.sql.optimizer;

import static dev.coppice.sql.optimizer.FilterPushdown.concat;

import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Rel.Join.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Moves conditions into a join's sides, and carries those on one side's key over to the other's. */
final class JoinPushdown {

    private JoinPushdown() {}

    static Rel push(Rel.Join join, List<Expr> conditions, FilterPushdown below) {
        Set<PlanColumn> leftColumns = Set.copyOf(join.left().columns());
        Set<PlanColumn> rightColumns = Set.copyOf(join.right().columns());
        // A condition that no padded row can meet makes an outer join an inner one on that side.
        boolean keepsLeft =
                (join.kind() == Kind.LEFT || join.kind() == Kind.FULL) && !rejects(conditions, rightColumns);
        boolean keepsRight =
                (join.kind() == Kind.RIGHT || join.kind() == Kind.FULL) && !rejects(conditions, leftColumns);
        Predicate<Expr> onLeft = condition -> leftColumns.containsAll(Traits.columnsOf(condition));
        Predicate<Expr> onRight = condition -> rightColumns.containsAll(Traits.columnsOf(condition));

        Predicate<Expr> whereLeft = onLeft.and(any -> !keepsRight);
        Predicate<Expr> whereRight = onRight.and(any -> !keepsLeft);
        Split where = Split.of(conditions, whereLeft.or(whereRight));
        Predicate<Expr> matchLeft = onLeft.and(any -> !keepsLeft);
        Predicate<Expr> matchRight = onRight.and(any -> !keepsRight);
        List<Expr> matching = Conditions.conjuncts(join.condition());
        Split on = Split.of(matching, matchLeft.or(matchRight));

        boolean inner = !keepsLeft && !keepsRight;
        Predicate<Expr> joins = condition -> inner && Traits.isHarmless(condition);
        List<Expr> joining = concat(on.staying(), only(where.staying(), joins));
        List<Expr> ofMatches =
                concat(on.moving(), carriedOver(join, joining, concat(where.moving(), on.moving()), below.facts()));

        Rel left = below.push(join.left(), concat(only(where.moving(), whereLeft), only(ofMatches, matchLeft)));
        Rel right = below.push(join.right(), concat(only(where.moving(), whereRight), only(ofMatches, matchRight)));
        return new Split(List.of(), only(where.staying(), joins.negate()))
                .over(new Rel.Join(kind(keepsLeft, keepsRight), left, right, Conditions.all(joining)));
    }

    /** What holds for the keys of rows that match, given what holds for either side. */
    private static List<Expr> carriedOver(Rel.Join join, List<Expr> joining, List<Expr> moving, Facts known) {
        List<PlanColumn> keys = joining.stream()
                .flatMap(condition -> Facts.equated(condition).stream())
                .toList();
        if (keys.isEmpty()) {
            return List.of();
        }
        List<Expr> facts = new ArrayList<>(joining);
        facts.addAll(moving);
        known.collect(join.left(), facts);
        known.collect(join.right(), facts);
        return Facts.carriedOver(facts, keys);
    }

    private static boolean rejects(List<Expr> conditions, Set<PlanColumn> columns) {
        return conditions.stream().anyMatch(condition -> Traits.rejectsNulls(condition, columns));
    }

    private static List<Expr> only(List<Expr> conditions, Predicate<Expr> test) {
        return conditions.stream().filter(test).toList();
    }

    private static Kind kind(boolean keepsLeft, boolean keepsRight) {
        if (keepsLeft) {
            return keepsRight ? Kind.FULL : Kind.LEFT;
        }
        return keepsRight ? Kind.RIGHT : Kind.INNER;
    }
}
