package dev.coppice.execution.script;

import dev.coppice.common.ByteSizes;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.engine.ValueSizes;
import dev.coppice.execution.write.LimitedValues;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Routine;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Parameters;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.script.Step;
import dev.coppice.type.Bytes;
import dev.coppice.type.SqlLiterals;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The names that the statements of a script, or of one call of a procedure, can use. */
final class Frame implements LocalNames {
    /** BigQuery's limit on one variable, which is measured here on the value's text. */
    private static final int MAX_VARIABLE_SIZE = 1 << 20;

    private final ScriptState script;
    private final Parameters parameters;
    private final Map<String, Variable> variables = new HashMap<>();

    /** The column holds its name, its type and its type's parameters. */
    private record Variable(Column declaration, Literal value) {}

    Frame(ScriptState script, Parameters parameters) {
        this.script = script;
        this.parameters = parameters;
    }

    ScriptState script() {
        return script;
    }

    Session session() {
        return script.session();
    }

    Map<String, Routine> temporaryRoutines() {
        return script.temporaryRoutines();
    }

    /** The text of a value that is far too large is not even made. */
    private static boolean isTooLarge(Column declaration, @Nullable Object value) {
        return ValueSizes.bytes(value) > (long) Long.BYTES * MAX_VARIABLE_SIZE
                || SqlLiterals.of(declaration.type(), value).length() > MAX_VARIABLE_SIZE;
    }

    /** The value has the declaration's type. */
    void declare(Column declaration, @Nullable Object value) {
        boolean mayBeLarge = value instanceof String || value instanceof Bytes || value instanceof List;
        if (mayBeLarge && isTooLarge(declaration, value)) {
            throw CoppiceException.invalidQuery("Variable " + declaration.name() + " exceeded the size limit of "
                    + ByteSizes.format(MAX_VARIABLE_SIZE));
        }
        variables.put(
                Names.fold(declaration.name()),
                new Variable(declaration, new Literal(declaration.type(), LimitedValues.fit(declaration, value))));
    }

    void forget(String name) {
        variables.remove(Names.fold(name));
    }

    Column declaration(Step.Name name) {
        Variable variable = variables.get(Names.fold(name.value()));
        if (variable == null) {
            throw name.span().error("Undeclared variable: " + name.value());
        }
        return variable.declaration;
    }

    @Override
    public Optional<Literal> variable(String name) {
        return Optional.ofNullable(variables.get(Names.fold(name))).map(Variable::value);
    }

    @Override
    public Optional<Literal> systemVariable(String name) {
        return script.variables().get(Names.fold(name));
    }

    @Override
    public Optional<Literal> parameter(String name) {
        return parameters.parameter(name);
    }

    @Override
    public Optional<Literal> parameter(int index) {
        return parameters.parameter(index);
    }

    @Override
    public Optional<Routine> temporaryRoutine(String name) {
        return Optional.ofNullable(temporaryRoutines().get(Names.fold(name)));
    }
}
