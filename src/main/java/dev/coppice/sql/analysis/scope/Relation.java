package dev.coppice.sql.analysis.scope;

import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Rel;
import java.util.List;
import java.util.stream.Stream;

/** A relation is a plan's rows, with the names by which expressions read them. */
public record Relation(Rel plan, Namespace names) {
    public static final Relation ONE_ROW = new Relation(Rel.Values.ONE_ROW, Namespace.EMPTY);

    public Relation withPlan(Rel changed) {
        return new Relation(changed, names);
    }

    /** With more columns in the plan, which have no names yet. */
    public static Rel extend(Rel plan, List<Assignment> added) {
        if (added.isEmpty()) {
            return plan;
        }
        return new Rel.Project(
                plan,
                Stream.concat(plan.columns().stream().map(Assignment::keep), added.stream())
                        .toList());
    }
}
