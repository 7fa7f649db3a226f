package dev.coppice.sql.optimizer;

import dev.coppice.sql.plan.PlanBudget;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.List;

/** The optimizer prepares a plan for pruning. Join order and the like are left to the engine. */
public final class Optimizer {

    private Optimizer() {}

    /** A plan with the same columns and rows, whose scans hold their filters and only the columns that are used. */
    public static Rel optimize(Rel analyzed, ConstantEvaluator evaluator) {
        List<Rel> steps = analyzed.nodes();
        Rel plan = steps.stream().anyMatch(ListedRows::areIn) ? analyzed.rewrite(ListedRows::shorten) : analyzed;
        if (steps.stream().noneMatch(step -> step instanceof Scan || step instanceof Rel.Shared)) {
            return plan;
        }
        ConstantFolding folding = new ConstantFolding(evaluator);
        // Folding first lets more conditions move. Moving them through projections makes more constants.
        PlanBudget budget = new PlanBudget();
        Rel filtered = folding.fold(new FilterPushdown(budget).push(folding.fold(plan)));
        return UnusedColumns.drop(Inlining.ofOnlyReaders(EmptyBranches.drop(filtered), budget));
    }
}
