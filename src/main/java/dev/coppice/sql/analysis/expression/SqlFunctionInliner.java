package dev.coppice.sql.analysis.expression;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.metadata.Routine;
import dev.coppice.sql.analysis.scope.Clause;
import dev.coppice.sql.analysis.scope.Inliner;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.ArgumentContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Replaces a call of a user's SQL function by its body, with the arguments in it. */
public final class SqlFunctionInliner {
    private SqlFunctionInliner() {}

    static Operand call(Routine routine, List<ArgumentContext> arguments, Scope caller) {
        if (routine.kind() != Routine.Kind.SCALAR_FUNCTION) {
            throw CoppiceException.invalidQuery(
                    (routine.kind() == Routine.Kind.PROCEDURE ? "Procedure" : "Table-valued function")
                            + " is not expected here: " + routine.id().routine());
        }
        ValueBindings bindings = new ValueBindings(caller.analysis());
        Scope.Locals parameters = bind(routine, arguments, bindings, caller);
        Expr body = Inliner.within(routine.id(), caller, scope -> scalarBody(routine, scope.withLocals(parameters)));
        return bindings.around(Operand.of(body));
    }

    /** Parameters that have types but no values, with which to check a body. */
    public static Scope.Locals unknowns(Routine routine) {
        return (name, clause) -> routine.parameters().stream()
                .filter(parameter -> parameter.name().equalsIgnoreCase(name))
                .map(parameter -> Operand.of(PlanColumn.fresh(name, Objects.requireNonNull(parameter.type()))))
                .findFirst()
                .orElse(null);
    }

    public static Expr scalarBody(Routine routine, Scope scope) {
        ExpressionContext node = scope.analysis().parseExpression(routine.body());
        Operand body = ExpressionAnalyzer.analyze(node, scope.withClause(Clause.plain("SQL function body")));
        Type declared = routine.returnType();
        if (declared != null && !Coercions.coerces(body, declared)) {
            throw CoppiceException.invalidQuery("Function declared to return " + declared.sql()
                    + " but the function body produces incompatible type "
                    + body.type().sql());
        }
        return declared == null ? body.expr() : Coercions.coerce(body, declared);
    }

    public static Scope.Locals bind(
            Routine routine, List<ArgumentContext> arguments, ValueBindings bindings, Scope caller) {
        List<Routine.Parameter> parameters = routine.parameters();
        if (arguments.size() != parameters.size()) {
            throw noSignature(
                    routine, "Signature requires " + parameters.size() + " arguments, found " + arguments.size());
        }
        Map<String, Supplier<Operand>> values = new HashMap<>();
        for (ArgumentContext argument : arguments) {
            Routine.Parameter parameter = argument.identifier() == null
                    ? parameters.get(values.size())
                    : named(routine, argument.identifier());
            Supplier<Operand> value =
                    Inliner.backInCaller(caller.analysis(), () -> argument(routine, parameter, argument, caller));
            if (values.put(Names.fold(parameter.name()), bindings.bind(value)) != null) {
                throw Syntax.error(
                        argument,
                        "Argument " + parameter.name() + " is given twice in the call to function "
                                + routine.id().routine());
            }
        }
        return (name, clause) -> {
            Supplier<Operand> value = values.get(Names.fold(name));
            return value == null ? null : value.get();
        };
    }

    private static Routine.Parameter named(Routine routine, IdentifierContext node) {
        String name = Syntax.name(node);
        return routine.parameters().stream()
                .filter(parameter -> parameter.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Syntax.error(
                        node,
                        "Named argument " + name + " not found in signature for call to function "
                                + routine.id().routine()));
    }

    private static Operand argument(Routine routine, Routine.Parameter parameter, ArgumentContext node, Scope caller) {
        Operand value = ExpressionAnalyzer.analyze(FunctionCallAnalyzer.expressionOf(node), caller);
        Type type = parameter.type() == null ? value.type() : parameter.type();
        if (!Coercions.coerces(value, type)) {
            throw noSignature(
                    routine,
                    "Argument " + (routine.parameters().indexOf(parameter) + 1) + ": Unable to coerce type "
                            + value.describe() + " to expected type " + type.sql());
        }
        return Operand.of(Coercions.coerce(value, type));
    }

    private static CoppiceException noSignature(Routine routine, String detail) {
        String name = routine.id().routine();
        String types = routine.parameters().stream()
                .map(parameter ->
                        parameter.type() == null ? "ANY TYPE" : parameter.type().sql())
                .collect(Collectors.joining(", "));
        return CoppiceException.invalidQuery("No matching signature for function " + name + "\n  Signature: " + name
                + "(" + types + ")\n    " + detail);
    }
}
