package dev.coppice.execution.script;

import dev.coppice.common.ByteSizes;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.engine.ValueSizes;
import dev.coppice.execution.write.LimitedValues;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Routine;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Locals;
import dev.coppice.session.Parameters;
import dev.coppice.session.Session;
import dev.coppice.session.Variable;
import dev.coppice.sql.function.UndeclaredParameters;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.script.Step;
import dev.coppice.type.Bytes;
import dev.coppice.type.SqlLiterals;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The names that the statements of a script, or of one call of a procedure, can use. */
final class Frame implements LocalNames {
    /** BigQuery's limit on one variable, which is measured here on the value's text. */
    private static final int MAX_VARIABLE_SIZE = 1 << 20;

    private final ScriptState script;
    private final Parameters parameters;
    private final Locals variables;

    /** @param variables those of the job's session for its own text, and new ones for any other */
    Frame(ScriptState script, Parameters parameters, Locals variables) {
        this.script = script;
        this.parameters = parameters;
        this.variables = variables;
    }

    ScriptState script() {
        return script;
    }

    Session session() {
        return script.session();
    }

    /** The text of a value that is far too large is not even made. */
    private static long sizeOf(Column declaration, @Nullable Object value) {
        if (!(value instanceof String || value instanceof Bytes || value instanceof List)) {
            return Long.BYTES;
        }
        return ValueSizes.bytes(value) > (long) Long.BYTES * MAX_VARIABLE_SIZE
                ? Long.MAX_VALUE
                : SqlLiterals.of(declaration.type(), value).length();
    }

    /** The value has the declaration's type. */
    void declare(Column declaration, @Nullable Object value) {
        long size = sizeOf(declaration, value);
        if (size > MAX_VARIABLE_SIZE) {
            throw CoppiceException.invalidQuery("Variable " + declaration.name() + " exceeded the size limit of "
                    + ByteSizes.format(MAX_VARIABLE_SIZE));
        }
        variables.set(new Variable(
                declaration,
                new Literal(declaration.type(), LimitedValues.fit(declaration, value)),
                size + declaration.name().length()));
    }

    void forget(String name) {
        variables.forgetVariable(name);
    }

    Column declaration(Step.Name name) {
        return variables
                .variable(name.value())
                .orElseThrow(() -> name.span().error("Undeclared variable: " + name.value()))
                .declaration();
    }

    @Override
    public Optional<Literal> variable(String name) {
        return variables.variable(name).map(Variable::value);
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
    public Optional<UndeclaredParameters> undeclaredParameters() {
        return parameters.undeclaredParameters();
    }

    @Override
    public Optional<Routine> temporaryRoutine(String name) {
        return session().locals().routine(name);
    }
}
