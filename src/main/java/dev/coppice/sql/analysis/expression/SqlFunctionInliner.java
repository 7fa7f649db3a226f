package dev.coppice.sql.analysis.expression;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.metadata.Routine;
import dev.coppice.sql.analysis.scope.CallList;
import dev.coppice.sql.analysis.scope.Clause;
import dev.coppice.sql.analysis.scope.Inliner;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.ArgumentContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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
        Expr body = Inliner.within(routine.id(), caller, scope -> body(routine, scope.withLocals(parameters), null));
        return bindings.around(Operand.of(body));
    }

    /** Parameters that have types but no values, with which to check a body. */
    public static Scope.Locals unknowns(Routine routine) {
        return (name, clause) -> routine.parameters().stream()
                .filter(parameter -> parameter.name().equalsIgnoreCase(name))
                .map(parameter -> Operand.of(unknown(parameter)))
                .findFirst()
                .orElse(null);
    }

    private static Expr unknown(Routine.Parameter parameter) {
        Type type = Objects.requireNonNull(parameter.type());
        if (parameter.mode() != Routine.Mode.NOT_AGGREGATE) {
            return PlanColumn.fresh(parameter.name(), type);
        }
        // It may stand where only a literal may, and a count there cannot be NULL.
        return type == ScalarType.INT64 ? Literal.of(1) : Literal.nullOf(type);
    }

    public static Type bodyType(Routine routine, Scope scope) {
        return routine.kind() == Routine.Kind.AGGREGATE_FUNCTION
                ? SqlAggregateInliner.body(routine, scope, new CallList<>()).type()
                : body(routine, scope, null).type();
    }

    /** @param aggregates where the body's aggregate calls go; null if it may have none */
    static Expr body(Routine routine, Scope scope, @Nullable CallList<AggregateCall> aggregates) {
        ExpressionContext node = scope.analysis().parseExpression(routine.body());
        Operand body =
                ExpressionAnalyzer.analyze(node, scope.withClause(new Clause("SQL function body", aggregates, null)));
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
        if (parameter.mode() == Routine.Mode.NOT_AGGREGATE && !isLiteral(value.expr())) {
            throw Syntax.error(
                    node,
                    "The NOT AGGREGATE argument " + parameter.name() + " of function "
                            + routine.id().routine() + " must be a literal, a query parameter or a variable");
        }
        return Operand.of(Coercions.coerce(value, type));
    }

    /** An array or a struct of literals is one too. */
    private static boolean isLiteral(Expr value) {
        return !value.contains(part ->
                !(part instanceof Literal || part instanceof Expr.MakeArray || part instanceof Expr.MakeStruct));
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
