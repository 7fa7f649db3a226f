package dev.coppice.sql.optimizer;

import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The conditions that arrive at a node: those that go on below it, and those that stay above. */
record Split(List<Expr> moving, List<Expr> staying) {

    /** At a node below which there are other rows. Only harmless conditions, or harmless copies, go on. */
    static Split of(List<Expr> conditions, Predicate<Expr> keepsAnswer) {
        Split split = new Split(new ArrayList<>(), new ArrayList<>());
        for (Expr condition : conditions) {
            Optional<Expr> harmless = Traits.harmlessCopy(condition).filter(keepsAnswer);
            harmless.ifPresent(split.moving::add);
            if (harmless.isEmpty() || !Traits.isHarmless(condition)) {
                split.staying.add(condition);
            }
        }
        return split;
    }

    /** At a node that passes every row on, once. A condition may guard its fellows, so all go or the harmless do. */
    static Split onSameRows(List<Expr> conditions, Predicate<Expr> keepsAnswer) {
        return conditions.stream().allMatch(keepsAnswer)
                ? new Split(conditions, List.of())
                : of(conditions, keepsAnswer);
    }

    Rel over(Rel input) {
        return staying.isEmpty() ? input : new Rel.Filter(input, Conditions.all(staying));
    }
}
