package dev.coppice.sql.optimizer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanBudget;
import dev.coppice.sql.plan.PlanCopy;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SharedPlans;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Gives a reader of a shared plan a copy of its own, where that is cheaper or may be pruned further. */
public final class Inlining {
    private final PlanBudget budget;
    private final SharedPlans done = new SharedPlans();
    private final Map<Long, Optional<Set<Long>>> sharedWithin = new HashMap<>();

    private Inlining(PlanBudget budget) {
        this.budget = budget;
    }

    /** The plan in which only what is worth it stays shared. */
    public static Rel apply(Rel plan, PlanBudget budget) {
        return ofOnlyReaders(new Inlining(budget).whereBetter(plan, false), budget);
    }

    /** The plan in which all that stays shared has several readers. */
    static Rel ofOnlyReaders(Rel plan, PlanBudget budget) {
        Multiset<Long> readers = HashMultiset.create();
        for (Rel step : plan.nodes()) {
            if (step instanceof Rel.Shared reader) {
                readers.add(reader.id());
            }
        }
        return readers.isEmpty() ? plan : new Inlining(budget).whereAlone(plan, readers);
    }

    private Rel whereAlone(Rel step, Multiset<Long> readers) {
        UnaryOperator<Rel> below = plan -> whereAlone(plan, readers);
        if (step instanceof Rel.Shared reader) {
            return readers.count(reader.id()) == 1 ? below.apply(inlined(reader)) : done.change(reader, below);
        }
        return step.mapPlans(below, below);
    }

    /** @param isNarrowed whether a join's other side, a filter's subquery or a LIMIT may spare the step some of its rows */
    private Rel whereBetter(Rel step, boolean isNarrowed) {
        UnaryOperator<Rel> afresh = plan -> whereBetter(plan, false);
        if (step instanceof Rel.Shared reader) {
            return sharedWithin(reader).isPresent() && !isWorthKeeping(reader.plan(), isNarrowed)
                    ? whereBetter(inlined(reader), isNarrowed)
                    : done.change(reader, afresh);
        }
        boolean passesOn = step instanceof Rel.Project || step instanceof Rel.Filter || step instanceof Rel.Unnest;
        boolean narrows = step instanceof Rel.Join
                || step instanceof Rel.Limit
                || (step instanceof Rel.Filter filter && Traits.hasSubquery(filter.condition()))
                || (isNarrowed && passesOn);
        return step.mapPlans(input -> whereBetter(input, narrows), afresh);
    }

    /** Whether its rows cost more to make again than to keep. */
    private static boolean isWorthKeeping(Rel plan, boolean isNarrowed) {
        if (!readsTable(plan)) {
            return false;
        } else if (plan instanceof Rel.Join join) {
            return !isNarrowed && !join.condition().equals(Expr.Literal.TRUE);
        } else if (plan instanceof Rel.Unnest) {
            return !isNarrowed;
        } else if (plan instanceof Rel.Aggregate aggregate) {
            // Footers may have the totals that one reader wants.
            return !aggregate.keys().isEmpty() || !isPlainScan(aggregate.input());
        } else if (plan instanceof Rel.SetOperation operation) {
            return operation.kind() != Rel.SetOperation.Kind.UNION_ALL;
        }
        return plan instanceof Rel.Window || plan instanceof Rel.Recursive;
    }

    private static boolean readsTable(Rel step) {
        return step instanceof Scan
                || (step instanceof Rel.Shared reader && readsTable(reader.plan()))
                || step.inputs().stream().anyMatch(Inlining::readsTable);
    }

    private static boolean isPlainScan(Rel step) {
        return step instanceof Scan
                || ((step instanceof Rel.Project || step instanceof Rel.Filter)
                        && isPlainScan(step.inputs().get(0)));
    }

    /** The ids of a shared plan and of all within it. Empty if it reads one twice, so that copies would multiply. */
    private Optional<Set<Long>> sharedWithin(Rel.Shared reader) {
        if (!sharedWithin.containsKey(reader.id())) {
            Set<Long> ids = new HashSet<>(Set.of(reader.id()));
            boolean isTree = true;
            for (Rel step : reader.plan().ownNodes()) {
                if (step instanceof Rel.Shared inner) {
                    isTree &= sharedWithin(inner)
                            .filter(more -> Collections.disjoint(ids, more) && ids.addAll(more))
                            .isPresent();
                }
            }
            sharedWithin.put(reader.id(), isTree ? Optional.of(ids) : Optional.empty());
        }
        return requireNonNull(sharedWithin.get(reader.id()));
    }

    private Rel inlined(Rel.Shared reader) {
        if (!reader.assignments().isEmpty()
                && reader.columns().equals(reader.plan().columns())) {
            return reader.plan();
        }
        PlanCopy copy = new PlanCopy(budget);
        return new Rel.Project(
                copy.of(reader.plan()),
                reader.assignments().stream()
                        .map(each -> new Assignment(each.column(), copy.of(each.value())))
                        .toList());
    }
}
