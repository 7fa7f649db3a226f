package dev.coppice.execution.script;

import dev.coppice.metadata.Column;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.script.Step;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Values;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs DECLARE and SET. */
record Assignments(Frame frame, Evaluator evaluator) {
    void declare(Step.Declare step) {
        Column declared = step.type() == null ? null : step.type().get();
        Literal value = step.value() == null
                ? Literal.nullOf(Objects.requireNonNull(declared).type())
                : evaluator.value(step.value(), declared == null ? null : declared.type());
        Column declaration = declared == null ? Column.of(0, "", value.type()) : declared;
        step.variables().forEach(name -> frame.declare(declaration.withName(name.value()), value.value()));
    }

    void set(Step.SetSystemVariable step) {
        frame.script()
                .variables()
                .set(
                        step.name(),
                        evaluator.value(step.value(), ScalarType.STRING).value());
    }

    void set(Step.SetVariable step) {
        Column variable = frame.declaration(step.variable());
        frame.declare(variable, evaluator.value(step.value(), variable.type()).value());
    }

    void set(Step.SetVariables step) {
        List<Column> variables = variables(step.variables());
        StructType type = new StructType(variables.stream()
                .map(variable -> new StructType.Field("", variable.type()))
                .toList());
        Object struct = evaluator.value(step.struct(), type).value();
        setAll(variables, struct == null ? Collections.nCopies(variables.size(), null) : Values.parts(struct));
    }

    List<Column> variables(List<Step.Name> names) {
        Set<Column> variables = new LinkedHashSet<>();
        for (Step.Name name : names) {
            if (!variables.add(frame.declaration(name))) {
                throw name.span().error("Variable " + name.value() + " is assigned more than once");
            }
        }
        return List.copyOf(variables);
    }

    void setAll(List<Column> variables, List<@Nullable Object> values) {
        IntStream.range(0, variables.size()).forEach(i -> frame.declare(variables.get(i), values.get(i)));
    }
}
