package dev.coppice.sql.analysis.expression;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.metadata.Routine;
import dev.coppice.sql.analysis.scope.NameSuggester;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.ArgumentContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionCallContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NameContext;
import dev.coppice.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the function that a call names, and analyzes its arguments. */
final class FunctionCallAnalyzer {
    private FunctionCallAnalyzer() {}

    static Operand analyze(FunctionCallContext node, Scope scope) {
        List<String> written = Syntax.path(node.functionName());
        boolean safe = written.size() > 1 && written.get(0).equalsIgnoreCase("SAFE");
        List<String> path = safe ? written.subList(1, written.size()) : written;
        String name = String.join(".", path);
        SqlFunction function =
                name.startsWith("$") ? null : Functions.find(name).orElse(null);
        // Only a temporary function hides a built-in one.
        Routine routine = function == null || path.size() == 1
                ? scope.environment()
                        .routine(path)
                        .filter(found ->
                                function == null || found.id().datasetId().isTemporary())
                        .orElse(null)
                : null;
        if (routine != null) {
            if (safe) {
                throw Syntax.error(node, "SAFE with function " + name + " is not supported.");
            }
            if (routine.kind() == Routine.Kind.AGGREGATE_FUNCTION) {
                return SqlAggregateInliner.call(routine, node, scope);
            }
            checkScalar(node, name);
            return SqlFunctionInliner.call(routine, node.argument(), scope);
        }
        if (name.equalsIgnoreCase("GROUPING")) {
            return AggregateCallAnalyzer.grouping(node, scope);
        }
        if (function == null) {
            throw notFound(name, node);
        }
        if (function.kind() != SqlFunction.Kind.SCALAR) {
            return AggregateCallAnalyzer.analyze(function, safe, node, scope);
        }
        checkScalar(node, function.name());
        if (function.is(Trait.VOLATILE)) {
            scope.analysis().countVolatileCall();
        }
        return function.call(arguments(function, node, scope), safe, scope);
    }

    /** The function of this name, if it may be called without parentheses, as CURRENT_DATE may. */
    static Optional<SqlFunction> bare(NameContext name) {
        return Functions.find(name.getText()).filter(function -> function.is(Trait.BARE));
    }

    private static CoppiceException notFound(String name, FunctionCallContext node) {
        CoppiceException error = Functions.notFound(name);
        if (!error.text().endsWith(name)) {
            return error;
        }
        Stream<String> known = Functions.families().stream()
                .flatMap(family -> family.functions().stream())
                .map(function -> Names.fold(function.name()))
                .filter(each -> !each.startsWith("$"));
        return Functions.notFound(node.functionName().getText() + NameSuggester.didYouMean(name, known));
    }

    static List<Operand> arguments(SqlFunction function, FunctionCallContext node, Scope scope) {
        List<Operand> operands = new ArrayList<>();
        for (ArgumentContext argument : node.argument()) {
            ExpressionContext value = expressionOf(argument);
            Operand operand = argument.identifier() == null && function.takesKeywordAt(operands.size())
                    ? SpecialFormAnalyzer.keyword(value)
                    : ExpressionAnalyzer.analyze(value, scope);
            operands.add(operand.named(argument.identifier() == null ? "" : Syntax.name(argument.identifier())));
        }
        return operands;
    }

    static ExpressionContext expressionOf(ArgumentContext argument) {
        if (argument.relation != null) {
            throw Syntax.notSupported(
                    argument, "A " + argument.relation.getText().toUpperCase(Locale.ROOT) + " argument");
        }
        return argument.expression();
    }

    private static void checkScalar(FunctionCallContext node, String name) {
        if (node.OVER() != null) {
            throw Syntax.error(node, "Function " + name + " does not support an OVER clause");
        }
        if (node.DISTINCT() != null) {
            throw Syntax.error(node, "Non-aggregate function " + name + " cannot be called with DISTINCT");
        }
        if (node.STAR() != null) {
            throw starOutsideCount(node);
        }
        if (node.modifiers().getChildCount() > 0) {
            throw Syntax.error(
                    node.modifiers(),
                    "Non-aggregate function " + name
                            + " cannot be called with IGNORE NULLS, RESPECT NULLS, HAVING, ORDER BY or LIMIT");
        }
    }

    static CoppiceException starOutsideCount(FunctionCallContext node) {
        return Syntax.error(node.STAR().getSymbol(), "Argument * can only be used in COUNT(*)");
    }
}
