package dev.coppice.sql.optimizer;

import dev.coppice.sql.plan.Rel;

/** The optimizer prepares a plan for pruning. Join order and the like are left to the engine. */
public final class Optimizer {

    private Optimizer() {}

    /** A plan with the same columns and rows, whose scans hold their filters and only the columns that are used. */
    public static Rel optimize(Rel plan, ConstantEvaluator evaluator) {
        if (plan.scans().isEmpty()) {
            return plan;
        }
        ConstantFolding folding = new ConstantFolding(evaluator);
        // Folding first lets more conditions move. Moving them through projections makes more constants.
        Rel filtered = folding.fold(FilterPushdown.push(folding.fold(plan)));
        return UnusedColumns.drop(EmptyBranches.drop(filtered));
    }
}
