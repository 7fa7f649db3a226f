package dev.coppice.sql.analysis.expression;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Routine;
import dev.coppice.sql.analysis.scope.CallList;
import dev.coppice.sql.analysis.scope.Clause;
import dev.coppice.sql.analysis.scope.Inliner;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionCallContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.ScalarType;

/** Replaces a call of a user's aggregate function by its body, whose aggregate calls join those of the caller's SELECT. */
final class SqlAggregateInliner {
    private SqlAggregateInliner() {}

    static Operand call(Routine routine, FunctionCallContext node, Scope caller) {
        String name = routine.id().routine();
        if (node.STAR() != null) {
            throw FunctionCallAnalyzer.starOutsideCount(node);
        }
        if (node.OVER() != null || node.DISTINCT() != null || node.modifiers().getChildCount() > 0) {
            throw Syntax.error(
                    node,
                    "SQL aggregate function " + name + " cannot be called with OVER, DISTINCT, IGNORE NULLS, "
                            + "RESPECT NULLS, HAVING, ORDER BY or LIMIT");
        }
        CallList<AggregateCall> aggregates = caller.clause().aggregatesFor(name);
        ValueBindings bindings = new ValueBindings(caller.analysis());
        Scope.Locals arguments = SqlFunctionInliner.bind(
                routine, node.argument(), bindings, caller.withClause(Clause.AGGREGATE_ARGUMENT));
        if (bindings.hasVolatile()) {
            throw Syntax.notSupported(node, "A volatile argument of a SQL aggregate function");
        }

        int before = aggregates.uses();
        Expr body =
                Inliner.within(routine.id(), caller, scope -> body(routine, scope.withLocals(arguments), aggregates));
        if (aggregates.uses() == before) {
            // The call makes its SELECT an aggregation, whatever the body is.
            aggregates.add(ScalarType.INT64, column -> AggregateCall.of(column, "COUNT"), node);
        }
        return Operand.of(body);
    }

    /** The scope's locals are the parameters. */
    static Expr body(Routine routine, Scope scope, CallList<AggregateCall> aggregates) {
        Scope.Locals parameters = (name, clause) -> {
            if (!clause.equals(Clause.AGGREGATE_ARGUMENT) && isOfEachRow(routine, name)) {
                throw CoppiceException.invalidQuery("Function argument " + name
                        + " cannot be referenced outside aggregate function calls unless marked as NOT AGGREGATE");
            }
            return scope.locals().find(name, clause);
        };
        return SqlFunctionInliner.body(routine, scope.withLocals(parameters), aggregates);
    }

    private static boolean isOfEachRow(Routine routine, String name) {
        return routine.parameters().stream()
                .anyMatch(parameter ->
                        parameter.name().equalsIgnoreCase(name) && parameter.mode() != Routine.Mode.NOT_AGGREGATE);
    }
}
