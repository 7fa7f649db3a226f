package dev.coppice.sql.analysis.relation;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryTermContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetOperatorContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.Type;
import java.util.List;

/** The recursion of one WITH table: its base, and the rules for the term that reads the table itself. */
final class RecursiveUnion {
    private final AnalyzedQuery base;
    private final List<PlanColumn> columns;
    private final long id;
    private boolean used;

    RecursiveUnion(AnalyzedQuery base) {
        this.base = base;
        columns = freshColumns();
        id = columns.get(0).id();
    }

    boolean isUsed() {
        return used;
    }

    AnalyzedQuery previous() {
        if (used) {
            throw CoppiceException.invalidQuery("Multiple recursive references to the same table are not allowed");
        }
        used = true;
        return AnalyzedQuery.of(new Rel.Previous(id, freshColumns()), base.isValueTable());
    }

    AnalyzedQuery finish(AnalyzedQuery step, List<SetOperatorContext> operators, QueryTermContext node) {
        for (SetOperatorContext operator : operators) {
            if (operator.UNION() == null || operator.ALL() == null || operator.getChildCount() > 2) {
                throw Syntax.error(operator, "Only UNION ALL is allowed between the terms of a recursive query");
            }
        }
        SetOperationAnalyzer.checkWidth("UNION ALL", List.of(base, step), List.of(node, node));
        List<Type> types = columns.stream().map(PlanColumn::type).toList();
        for (int i = 0; i < types.size(); i++) {
            Operand column = step.columns().get(i);
            if (!Coercions.coerces(column, types.get(i))) {
                throw Syntax.error(
                        node,
                        "Cannot coerce type (" + column.describe() + ") of column " + (i + 1)
                                + " in the recursive term to type ("
                                + types.get(i).sql() + ") of column " + (i + 1) + " in non-recursive term");
            }
        }
        if (!readsPrevious(step.plan(), node)) {
            throw Syntax.error(node, "A recursive reference from inside an expression subquery is not allowed");
        }
        return AnalyzedQuery.of(
                new Rel.Recursive(id, base.plan(), step.coercedTo(types), columns), base.isValueTable());
    }

    /** It also refuses any step above the reference whose rows would depend on how the rounds fall. */
    private boolean readsPrevious(Rel plan, QueryTermContext node) {
        List<Rel> inputs = plan.inputs();
        for (int i = 0; i < inputs.size(); i++) {
            if (readsPrevious(inputs.get(i), node)) {
                String obstacle = obstacle(plan, i);
                if (!obstacle.isEmpty()) {
                    throw Syntax.error(node, "A subquery containing a recursive reference must not use " + obstacle);
                }
                return true;
            }
        }
        return plan instanceof Rel.Previous previous && previous.recursiveId() == id;
    }

    private static String obstacle(Rel plan, int input) {
        if (plan instanceof Rel.Join join) {
            boolean kept = join.kind() == Rel.Join.Kind.INNER
                    || join.kind() == (input == 0 ? Rel.Join.Kind.LEFT : Rel.Join.Kind.RIGHT);
            return kept ? "" : "it as the optional side of an outer join";
        } else if (plan instanceof Rel.SetOperation operation) {
            return operation.kind() == Rel.SetOperation.Kind.UNION_ALL ? "" : "a set operation other than UNION ALL";
        } else if (plan instanceof Rel.Aggregate) {
            return "DISTINCT, GROUP BY, or any aggregate function";
        } else if (plan instanceof Rel.Window) {
            return "an analytic function";
        }
        return plan instanceof Rel.Sort || plan instanceof Rel.Limit || plan instanceof Rel.Sample
                ? "ORDER BY, LIMIT or TABLESAMPLE"
                : "";
    }

    private List<PlanColumn> freshColumns() {
        return base.plan().columns().stream()
                .map(column -> PlanColumn.fresh(column.name(), column.type()))
                .toList();
    }
}
