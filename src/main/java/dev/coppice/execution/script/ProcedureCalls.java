package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Position;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Routine;
import dev.coppice.session.Parameters;
import dev.coppice.sql.grammar.GoogleSqlParser.AliasedContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CallStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExecuteStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TransactionStepContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.statement.Nodes;
import dev.coppice.sql.statement.ScriptChecker;
import dev.coppice.sql.statement.StoredText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs CALL and EXECUTE IMMEDIATE, the two steps that run other text. */
record ProcedureCalls(Interpreter caller) {
    private static final String EXECUTE = "EXECUTE IMMEDIATE";

    void call(CallStepContext node) {
        Routine procedure = find(node);
        List<Routine.Parameter> parameters = procedure.parameters();
        if (parameters.size() != node.expression().size()) {
            throw Syntax.error(
                    node,
                    "Procedure " + procedure.id() + " expects " + parameters.size() + " argument(s) but "
                            + node.expression().size() + " were provided");
        }
        Interpreter callee = caller.forOtherText(Parameters.EMPTY);
        Map<String, Column> outputs = new LinkedHashMap<>();
        for (int i = 0; i < parameters.size(); i++) {
            Routine.Parameter parameter = parameters.get(i);
            if (parameter.mode() != Routine.Mode.IN) {
                outputs.put(parameter.name(), output(node.expression(i), parameter, outputs.values()));
            }
            Literal value = caller.evaluator().value(node.expression(i), parameter.type());
            callee.frame()
                    .declare(
                            Column.of(0, parameter.name(), value.type()),
                            parameter.mode() == Routine.Mode.OUT ? null : value.value());
        }
        inOtherText(procedure.id().toString(), node, () -> callee.runProcedure(StoredText.procedureBody(procedure)));
        outputs.forEach((name, variable) -> caller.frame()
                .declare(variable, callee.frame().variable(name).orElseThrow().value()));
    }

    void execute(ExecuteStepContext node) {
        if (!(caller.evaluator().value(node.expression(), ScalarType.STRING).value() instanceof String text)) {
            throw Syntax.error(node.expression(), "EXECUTE IMMEDIATE sql string cannot be NULL");
        }
        List<Column> variables = caller.assignments().variables(node.identifier());
        Interpreter callee = caller.forOtherText(parameters(node.aliased()));
        inOtherText(EXECUTE, node, () -> {
            StepContext step = onlyStep(text);
            if (variables.isEmpty()) {
                callee.runScript(List.of(step));
            } else if (step instanceof StatementStepContext statement
                    && statement.statement().query() != null) {
                caller.assignments()
                        .setAll(
                                variables,
                                callee.evaluator()
                                        .onlyRow(
                                                statement.statement().query(),
                                                variables.stream()
                                                        .map(Column::type)
                                                        .toList()));
            } else {
                throw CoppiceException.invalidQuery("INTO needs a statement that is a query");
            }
        });
    }

    private Routine find(CallStepContext node) {
        List<String> path = Syntax.path(node.tablePath());
        return caller.frame()
                .session()
                .environment(caller.frame())
                .routine(path)
                .filter(routine -> routine.kind() == Routine.Kind.PROCEDURE)
                .orElseThrow(() -> Syntax.error(node.tablePath(), "Procedure is not found: " + String.join(".", path)));
    }

    /** The caller's variable that an OUT or INOUT parameter is written to. */
    private Column output(ExpressionContext argument, Routine.Parameter parameter, Collection<Column> earlier) {
        IdentifierContext name = Nodes.only(argument, IdentifierContext.class);
        if (name == null) {
            throw Syntax.error(
                    argument,
                    "Argument " + parameter.name() + " is " + parameter.mode() + ", so it must be a variable");
        }
        Column variable = caller.frame().declaration(name);
        if (earlier.contains(variable)) {
            throw Syntax.error(
                    argument, "Variable " + variable.name() + " cannot be passed as two OUT or INOUT arguments");
        }
        Type type = parameter.type();
        if (type != null && !type.isEquivalentTo(variable.type())) {
            throw Syntax.error(
                    argument,
                    "Argument " + parameter.name() + " has type " + type.sql() + ", but the variable " + variable.name()
                            + " has type " + variable.type().sql());
        }
        return variable;
    }

    private Parameters parameters(List<AliasedContext> arguments) {
        Map<String, Literal> named = new HashMap<>();
        List<Literal> positional = new ArrayList<>();
        for (AliasedContext argument : arguments) {
            Literal value = caller.evaluator().value(argument.expression(), null);
            if (argument.alias() == null) {
                positional.add(value);
            } else if (named.put(Names.fold(Syntax.name(argument.alias().identifier())), value) != null) {
                throw Syntax.error(argument.alias(), "Duplicate parameter name in USING");
            }
        }
        if (!named.isEmpty() && !positional.isEmpty()) {
            throw Syntax.error(arguments.get(0), "USING cannot mix named and positional parameters");
        }
        return new Parameters(named, positional);
    }

    private static StepContext onlyStep(String text) {
        List<StepContext> steps = ScriptChecker.parse(text);
        StepContext step = steps.get(0);
        if (steps.size() > 1 || !(step instanceof StatementStepContext || step instanceof TransactionStepContext)) {

            throw CoppiceException.invalidQuery(
                    "EXECUTE IMMEDIATE runs a single SQL statement, which cannot be one of the procedural language");
        }
        return step;
    }

    private void inOtherText(String name, StepContext node, Runnable work) {
        if (caller.frame().session().isDryRun()) {
            throw new DryRunStop(node);
        }
        try {
            work.run();
        } catch (CoppiceException e) {
            throw new ScriptFailure(e.at(new Position(1, 1)), node).leaving(name, node);
        } catch (ScriptFailure failure) {
            throw failure.leaving(name, node);
        }
    }
}
