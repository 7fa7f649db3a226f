package dev.coppice.sql.analysis.relation;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.metadata.Routine;
import dev.coppice.sql.analysis.expression.SqlFunctionInliner;
import dev.coppice.sql.analysis.expression.ValueBindings;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.Inliner;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.ArgumentContext;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.StructType;
import java.util.ArrayList;
import java.util.List;

/** Replaces a call of a user's table function by its body, with the arguments in it. */
public final class TableFunctionInliner {
    private TableFunctionInliner() {}

    static AnalyzedQuery call(List<String> path, List<ArgumentContext> arguments, Scope outer) {
        return ChangeFunctions.named(path, outer)
                .map(function -> function.call(arguments))
                .orElseGet(() -> inline(path, arguments, outer));
    }

    private static AnalyzedQuery inline(List<String> path, List<ArgumentContext> arguments, Scope outer) {
        String name = String.join(".", path);
        Routine routine = outer.environment()
                .routine(path)
                .filter(found -> found.kind() == Routine.Kind.TABLE_VALUED_FUNCTION)
                .orElseThrow(() -> CoppiceException.invalidQuery(Functions.notFound(name)
                        .text()
                        .replace("Function not found", "Table-valued function not found")));
        ValueBindings bindings = new ValueBindings(outer.analysis());
        Scope.Locals parameters = SqlFunctionInliner.bind(
                routine, arguments, bindings, outer.nested(Namespace.EMPTY, "table function arguments"));
        if (bindings.hasVolatile()) {
            throw CoppiceException.notSupported("A volatile argument of a table function");
        }
        return Inliner.within(routine.id(), outer, scope -> body(routine, scope.withLocals(parameters)));
    }

    public static AnalyzedQuery body(Routine routine, Scope scope) {
        AnalyzedQuery body = QueryExpressionAnalyzer.analyze(scope.analysis().parseQuery(routine.body()), scope);
        if (!(routine.returnType() instanceof StructType declared)) {
            return body;
        }
        AnalyzedQuery result = body.flattened();
        List<String> names = result.names().stream().map(Names::fold).toList();
        List<Assignment> columns = new ArrayList<>();
        for (StructType.Field field : declared.fields()) {
            int index = names.indexOf(Names.fold(field.name()));
            if (index < 0) {
                throw CoppiceException.invalidQuery("Required column name " + field.name()
                        + " not returned from SQL body of CREATE TABLE FUNCTION statement");
            }
            Operand column = result.columns().get(index);
            if (!Coercions.coerces(column, field.type())) {
                throw CoppiceException.invalidQuery("Column " + field.name()
                        + " for the output table of a CREATE TABLE FUNCTION statement has type "
                        + field.type().sql() + ", but the SQL body provides incompatible type "
                        + column.type().sql() + " for this column");
            }
            columns.add(Assignment.of(field.name(), Coercions.coerce(column, field.type())));
        }
        return AnalyzedQuery.of(new Rel.Project(result.plan(), columns), false);
    }
}
