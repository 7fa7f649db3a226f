package dev.coppice.execution.script;

import dev.coppice.common.Names;
import dev.coppice.metadata.Column;
import dev.coppice.sql.grammar.GoogleSqlParser.DeclareStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetStepContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.statement.ColumnTypes;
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
    void declare(DeclareStepContext node) {
        Column declared = node.type() == null ? null : ColumnTypes.declared(node.type());
        Literal value = node.expression() == null
                ? Literal.nullOf(Objects.requireNonNull(declared).type())
                : evaluator.value(node.expression(), declared == null ? null : declared.type());
        Column declaration = declared == null ? Column.of(0, "", value.type()) : declared;
        node.identifier().forEach(name -> frame.declare(declaration.withName(Syntax.name(name)), value.value()));
    }

    void set(SetStepContext node) {
        if (node.SYSTEM_VARIABLE() != null) {
            String name = Names.fold(node.SYSTEM_VARIABLE().getText().substring("@@".length()));
            frame.script()
                    .variables()
                    .set(
                            name,
                            evaluator
                                    .value(node.expression(), ScalarType.STRING)
                                    .value());
        } else if (node.identifier() != null) {
            Column variable = frame.declaration(node.identifier());
            frame.declare(
                    variable,
                    evaluator.value(node.expression(), variable.type()).value());
        } else {
            List<Column> variables = variables(node.identifierList().identifier());
            StructType type = new StructType(variables.stream()
                    .map(variable -> new StructType.Field("", variable.type()))
                    .toList());
            Object struct = evaluator.value(node.expression(), type).value();
            setAll(variables, struct == null ? Collections.nCopies(variables.size(), null) : Values.parts(struct));
        }
    }

    List<Column> variables(List<IdentifierContext> names) {
        Set<Column> variables = new LinkedHashSet<>();
        for (IdentifierContext name : names) {
            if (!variables.add(frame.declaration(name))) {
                throw Syntax.error(name, "Variable " + Syntax.name(name) + " is assigned more than once");
            }
        }
        return List.copyOf(variables);
    }

    void setAll(List<Column> variables, List<@Nullable Object> values) {
        IntStream.range(0, variables.size()).forEach(i -> frame.declare(variables.get(i), values.get(i)));
    }
}
