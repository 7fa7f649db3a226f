package dev.coppice.sql.statement;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Position;
import dev.coppice.common.id.RoutineId;
import dev.coppice.metadata.Routine;
import dev.coppice.sql.analysis.expression.TypeResolver;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateFunctionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateProcedureContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateRoutineContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateTableFunctionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionBodyContext;
import dev.coppice.sql.grammar.GoogleSqlParser.OptionListContext;
import dev.coppice.sql.grammar.GoogleSqlParser.RoutineHeaderContext;
import dev.coppice.sql.grammar.GoogleSqlParser.RoutineParameterContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TablePathContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TableTypeContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Analyzes CREATE FUNCTION in all its kinds, and CREATE PROCEDURE. */
record RoutineAnalyzer(StatementAnalysis analysis, CreateContext create) {
    Statement routine() {
        CreateRoutineContext node = create.createRoutine();
        RoutineHeaderContext header = node.getRuleContext(RoutineHeaderContext.class, 0);
        if (create.temporary() != null && !(node instanceof CreateFunctionContext)) {
            throw Syntax.notSupported(create, "A temporary table function or procedure");
        }
        Options options = new Options(
                analysis,
                node.getRuleContexts(OptionListContext.class).stream()
                        .flatMap(list -> list.optionValues().optionValue().stream())
                        .toList());
        Routine.Kind kind = Routine.Kind.PROCEDURE;
        Type returnType = null;
        ParserRuleContext body;
        if (node instanceof CreateFunctionContext function) {
            kind = function.AGGREGATE() == null ? Routine.Kind.SCALAR_FUNCTION : Routine.Kind.AGGREGATE_FUNCTION;
            returnType = function.type() == null ? null : TypeResolver.of(function.type());
            body = bodyOf(function);
        } else if (node instanceof CreateTableFunctionContext function) {
            kind = Routine.Kind.TABLE_VALUED_FUNCTION;
            returnType = function.tableType() == null ? null : columnsOf(function.tableType());
            body = function.query();
        } else {
            // A procedure's statements are analyzed when they run, in either mode.
            options.take("strict_mode", ScalarType.BOOL);
            body = ((CreateProcedureContext) node).block();
        }
        Instant now = analysis.surroundings().environment().now();
        Routine routine = new Routine(
                idOf(header.tablePath()),
                kind,
                parameters(header, kind),
                returnType,
                Syntax.text(body),
                options.description().orElse(""),
                now,
                now);
        check(routine, body);
        return new Statement.CreateRoutine(
                routine, StatementAnalysis.ifTaken(create, header.ifNotExists()), create.temporary() != null);
    }

    private void check(Routine routine, ParserRuleContext body) {
        try {
            new StoredText(analysis.surroundings().environment()).check(routine);
        } catch (CoppiceException e) {
            throw new CoppiceException(
                    e.reason(), e.text(), inStatement(e.position(), Syntax.position(body)), e.getCause());
        }
    }

    /** A place in the body's own text, as a place in the text around it. */
    private static Position inStatement(@Nullable Position inner, Position start) {
        if (inner == null) {
            return start;
        }
        return new Position(
                start.line() + inner.line() - 1, inner.column() + (inner.line() == 1 ? start.column() - 1 : 0));
    }

    private static ParserRuleContext bodyOf(CreateFunctionContext node) {
        FunctionBodyContext body = node.functionBody();
        if (body == null) {
            throw Syntax.error(node, "A SQL function needs a body in parentheses: AS (expression)");
        }
        if (body.expression() == null) {
            throw Syntax.error(
                    body,
                    "The body of each CREATE FUNCTION statement is an expression, not a query; to use a query "
                            + "as an expression, the query must be wrapped with additional parentheses to make it a scalar subquery expression");
        }
        return body.expression();
    }

    private RoutineId idOf(TablePathContext node) {
        List<String> path = Syntax.path(node);
        String name = path.get(path.size() - 1);
        Syntax.check(node, () -> Names.checkRoutine(name));
        if (create.temporary() == null) {
            return analysis.surroundings().routineId(path);
        }
        if (path.size() > 1) {
            throw Syntax.error(node, "The name of a temporary function cannot be qualified");
        }
        return analysis.surroundings().temporaryDatasetId().routine(name);
    }

    private static List<Routine.Parameter> parameters(RoutineHeaderContext header, Routine.Kind kind) {
        List<Routine.Parameter> parameters = new ArrayList<>();
        for (RoutineParameterContext node : header.routineParameter()) {
            String name = Syntax.name(node.identifier());
            if (node.TABLE() != null || node.tableType() != null) {
                throw Syntax.notSupported(node, "A table parameter");
            }
            if (node.direction != null && kind != Routine.Kind.PROCEDURE) {
                throw Syntax.error(node, StoredText.ONLY_PROCEDURES);
            }
            if (node.NOT() != null && kind != Routine.Kind.AGGREGATE_FUNCTION) {
                throw Syntax.error(node, StoredText.ONLY_AGGREGATES);
            }
            parameters.add(new Routine.Parameter(
                    name, node.type() == null ? null : TypeResolver.of(node.type()), modeOf(node)));
        }
        return parameters;
    }

    private static Routine.Mode modeOf(RoutineParameterContext node) {
        if (node.direction != null) {
            return Routine.Mode.valueOf(node.direction.getText().toUpperCase(Locale.ROOT));
        }
        return node.NOT() == null ? Routine.Mode.IN : Routine.Mode.NOT_AGGREGATE;
    }

    private static StructType columnsOf(TableTypeContext node) {
        return new StructType(node.structField().stream()
                .map(field -> {
                    if (field.identifier() == null) {
                        throw Syntax.error(field, "Each column of RETURNS TABLE needs a name");
                    }
                    return new StructType.Field(Syntax.name(field.identifier()), TypeResolver.of(field.type()));
                })
                .toList());
    }
}
