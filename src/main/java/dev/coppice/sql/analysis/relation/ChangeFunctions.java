package dev.coppice.sql.analysis.relation;

import com.google.common.base.Enums;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.ChangeRequest;
import dev.coppice.sql.analysis.scope.ChangeRequest.Kind;
import dev.coppice.sql.analysis.scope.ChangedRows;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.ArgumentContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Analyzes a call of APPENDS, CHANGES or VERSION_CHANGES. */
record ChangeFunctions(Kind kind, Scope outer) {

    static Optional<ChangeFunctions> named(List<String> path, Scope outer) {
        return Enums.getIfPresent(Kind.class, String.join(".", path).toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .map(kind -> new ChangeFunctions(kind, outer));
    }

    AnalyzedQuery call(List<ArgumentContext> arguments) {
        if (arguments.isEmpty() || arguments.get(0).TABLE() == null) {
            throw noSignature("Its first argument must be a table's name after the word TABLE");
        }
        List<String> path = Syntax.path(arguments.get(0).tablePath());
        if (path.get(path.size() - 1).endsWith("*") || outer.tables().reference(String.join(".", path)) != null) {
            throw Syntax.error(
                    arguments.get(0), kind + " cannot be used with a wildcard table or a table of a WITH clause");
        }
        Map<Integer, ArgumentContext> bounds = byPlace(arguments.subList(1, arguments.size()));
        ChangedRows rows = outer.environment().changes(path, request(time(bounds.get(0)), time(bounds.get(1))));
        return AnalyzedQuery.of(new ChangePlan(kind, rows, outer).build(), false);
    }

    private ChangeRequest request(Expr start, Expr end) {
        if (kind == Kind.VERSION_CHANGES) {
            Instant commit = valueOf(start);
            if (commit == null) {
                throw noSignature("It needs the time of a commit");
            }
            return new ChangeRequest(kind, commit, null);
        }
        if (outer.analysis().checksRoutine()) {
            // Only the columns matter yet, and they are the same for any range.
            Instant now = outer.now();
            return new ChangeRequest(kind, now, now);
        }
        return new ChangeRequest(kind, valueOf(start), valueOf(end));
    }

    private Map<Integer, ArgumentContext> byPlace(List<ArgumentContext> arguments) {
        Map<Integer, ArgumentContext> placed = new HashMap<>();
        for (ArgumentContext argument : arguments) {
            int place = argument.identifier() == null
                    ? placed.size()
                    : kind.parameters().indexOf(Names.fold(Syntax.name(argument.identifier())));
            if (place < 0
                    || place >= kind.parameters().size()
                    || argument.expression() == null
                    || placed.put(place, argument) != null) {
                throw noSignature("It does not take the argument " + Syntax.text(argument));
            }
        }
        return placed;
    }

    private Expr time(@Nullable ArgumentContext argument) {
        if (argument == null) {
            return Expr.Literal.nullOf(ScalarType.TIMESTAMP);
        }
        Operand operand = ExpressionAnalyzer.analyze(
                argument.expression(), outer.nested(Namespace.EMPTY, "table function arguments"));
        if (!Coercions.coerces(operand, ScalarType.TIMESTAMP)) {
            throw noSignature("It takes a TIMESTAMP, not " + operand.type().sql());
        }
        return Syntax.at(argument, () -> Coercions.coerce(operand, ScalarType.TIMESTAMP));
    }

    private @Nullable Instant valueOf(Expr time) {
        if (SystemTime.varies(time)) {
            throw CoppiceException.invalidQuery(
                    "A time given to " + kind + " must be constant, without columns or subqueries");
        }
        return (Instant) outer.environment().evaluate(time).value();
    }

    private CoppiceException noSignature(String cause) {
        return CoppiceException.invalidQuery("No matching signature for " + kind + "(TABLE table, "
                + String.join(", ", kind.parameters()) + "). " + cause);
    }
}
