package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Position;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Routine;
import dev.coppice.session.DryRunSession;
import dev.coppice.session.Parameters;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.script.ParsedExpression;
import dev.coppice.sql.script.ParsedQuery;
import dev.coppice.sql.script.ScriptParser;
import dev.coppice.sql.script.Step;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs CALL and EXECUTE IMMEDIATE, the two steps that run other text. */
record ProcedureCalls(Interpreter caller) {
    private static final String EXECUTE = "EXECUTE IMMEDIATE";
    private static final String ABORT_SESSION = "BQ.ABORT_SESSION";

    void call(Step.Call step) {
        if (String.join(".", step.path()).equalsIgnoreCase(ABORT_SESSION)) {
            abortSession(step);
            return;
        }
        Routine procedure = find(step);
        List<Routine.Parameter> parameters = procedure.parameters();
        if (parameters.size() != step.arguments().size()) {
            throw step.span()
                    .error("Procedure " + procedure.id() + " expects " + parameters.size() + " argument(s) but "
                            + step.arguments().size() + " were provided");
        }
        Interpreter callee = caller.forOtherText(Parameters.EMPTY);
        Map<String, Column> outputs = new LinkedHashMap<>();
        for (int i = 0; i < parameters.size(); i++) {
            Routine.Parameter parameter = parameters.get(i);
            if (parameter.mode() != Routine.Mode.IN) {
                outputs.put(parameter.name(), output(step.arguments().get(i), parameter, outputs.values()));
            }
            Literal value = caller.evaluator().value(step.arguments().get(i), parameter.type());
            callee.frame()
                    .declare(
                            Column.of(0, parameter.name(), value.type()),
                            parameter.mode() == Routine.Mode.OUT ? null : value.value());
        }
        inOtherText(procedure.id().toString(), step, () -> callee.runProcedure(ScriptParser.bodyOf(procedure)));
        outputs.forEach((name, variable) -> caller.frame()
                .declare(variable, callee.frame().variable(name).orElseThrow().value()));
    }

    private void abortSession(Step.Call step) {
        Session session = caller.frame().session();
        List<ParsedExpression> arguments = step.arguments();
        if (arguments.size() > 1) {
            throw step.span()
                    .error("Procedure " + ABORT_SESSION + " expects at most 1 argument but " + arguments.size()
                            + " were provided");
        }
        Object id = arguments.isEmpty()
                ? session.clientSessionId()
                : caller.evaluator().value(arguments.get(0), ScalarType.STRING).value();
        if (id == null) {
            throw step.span().error(ABORT_SESSION + " must be called in a session, or be given the ID of one");
        }
        if (!(session instanceof DryRunSession)) {
            session.abortClientSession(id.toString());
        }
    }

    void execute(Step.ExecuteImmediate step) {
        if (!(caller.evaluator().value(step.sql(), ScalarType.STRING).value() instanceof String text)) {
            throw step.sql().span().error("EXECUTE IMMEDIATE sql string cannot be NULL");
        }
        List<Column> variables = caller.assignments().variables(step.into());
        Interpreter callee = caller.forOtherText(parameters(step.using()));
        inOtherText(null, step, () -> {
            Step only = onlyStep(text);
            ParsedQuery query = only instanceof Step.Sql sql ? sql.statement().asQuery() : null;
            if (variables.isEmpty()) {
                callee.runScript(List.of(only));
            } else if (query != null) {
                List<Type> types = variables.stream().map(Column::type).toList();
                caller.assignments().setAll(variables, callee.evaluator().onlyRow(query, types));
            } else {
                throw CoppiceException.invalidQuery("INTO needs a statement that is a query");
            }
        });
    }

    private Routine find(Step.Call step) {
        List<String> path = step.path();
        return caller.frame()
                .session()
                .environment(caller.frame())
                .routine(path)
                .filter(routine -> routine.kind() == Routine.Kind.PROCEDURE)
                .orElseThrow(() -> step.pathSpan().error("Procedure is not found: " + String.join(".", path)));
    }

    /** The caller's variable that an OUT or INOUT parameter is written to. */
    private Column output(ParsedExpression argument, Routine.Parameter parameter, Collection<Column> earlier) {
        Step.Name name = argument.asName();
        if (name == null) {
            throw argument.span()
                    .error("Argument " + parameter.name() + " is " + parameter.mode() + ", so it must be a variable");
        }
        Column variable = caller.frame().declaration(name);
        if (earlier.contains(variable)) {
            throw argument.span()
                    .error("Variable " + variable.name() + " cannot be passed as two OUT or INOUT arguments");
        }
        Type type = parameter.type();
        if (type != null && !type.isEquivalentTo(variable.type())) {
            throw argument.span()
                    .error("Argument " + parameter.name() + " has type " + type.sql() + ", but the variable "
                            + variable.name() + " has type " + variable.type().sql());
        }
        return variable;
    }

    private Parameters parameters(List<Step.Argument> arguments) {
        Map<String, Literal> named = new HashMap<>();
        List<Literal> positional = new ArrayList<>();
        for (Step.Argument argument : arguments) {
            Literal value = caller.evaluator().value(argument.value(), null);
            if (argument.name() == null) {
                positional.add(value);
            } else if (named.put(Names.fold(argument.name().value()), value) != null) {
                throw argument.name().span().error("Duplicate parameter name in USING");
            }
        }
        if (!named.isEmpty() && !positional.isEmpty()) {
            throw arguments.get(0).value().span().error("USING cannot mix named and positional parameters");
        }
        return new Parameters(named, positional);
    }

    private static Step onlyStep(String text) {
        List<Step> steps = ScriptParser.parse(text);
        Step step = steps.get(0);
        if (steps.size() > 1 || !(step instanceof Step.Sql || step instanceof Step.Transaction)) {
            throw CoppiceException.invalidQuery(
                    "EXECUTE IMMEDIATE runs a single SQL statement, which cannot be one of the procedural language");
        }
        return step;
    }

    /** @param procedure null for EXECUTE IMMEDIATE */
    private void inOtherText(@Nullable String procedure, Step step, Runnable work) {
        String name = procedure == null ? EXECUTE : procedure;
        caller.frame().script().mode().requireRun(step.span());
        try {
            caller.frame().script().calls().within(step.span(), procedure, work);
        } catch (CoppiceException e) {
            throw new ScriptFailure(e.at(new Position(1, 1)), step).leaving(name, step);
        } catch (ScriptFailure failure) {
            throw failure.leaving(name, step);
        }
    }
}
