package dev.coppice.sql.analysis;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.expression.PathResolver;
import dev.coppice.sql.analysis.relation.JoinAnalyzer;
import dev.coppice.sql.analysis.relation.QueryExpressionAnalyzer;
import dev.coppice.sql.analysis.relation.WithClause;
import dev.coppice.sql.analysis.scope.AnalysisState;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.grammar.GoogleSqlParser;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Tells what an expression may name inside some nested queries. It is for completion, so it passes over every error. */
public final class VisibleNames {
    private Scope scope;

    /** A column, a field, or a table's alias, which has no type. */
    public record Name(String text, @Nullable Type type) {}

    public VisibleNames(Environment environment) {
        scope = Scope.root(new AnalysisState(QueryExpressionAnalyzer::analyze), environment);
    }

    /** Moves inside a WITH clause. */
    public void enterWith(String text) {
        scope = attempt(() -> WithClause.declare(SqlParser.parse(text, GoogleSqlParser::withClause), scope))
                .orElse(scope);
    }

    /** Moves inside a query whose FROM clause has these items, and tells whether they are sound. */
    public boolean enterFrom(String text) {
        Optional<Relation> relation =
                attempt(() -> JoinAnalyzer.analyze(SqlParser.parse(text, GoogleSqlParser::fromClause), scope));
        relation.ifPresent(found -> scope = scope.nested(found.names(), "this place"));
        return relation.isPresent();
    }

    /** The innermost query's come first. */
    public List<Name> names() {
        List<Name> names = new ArrayList<>();
        for (Scope level = scope; level != null; level = level.outer()) {
            names.addAll(columns(level.names()));
            level.names().ranges().forEach(range -> names.add(new Name(range.lastPart(), null)));
        }
        return names;
    }

    /** What may follow this path and a dot. */
    public List<Name> membersOf(String path) {
        return attempt(() -> columns(Namespace.ofValue(owner(SqlParser.expression(path)), "")))
                .orElse(List.of());
    }

    /** Before a dot, a name may mean a table where alone it would mean a column. */
    private Expr owner(ParserRuleContext path) {
        Namespace.Range table = PathResolver.range(path, scope);
        return table != null
                ? table.value()
                : ExpressionAnalyzer.analyze(path, scope).expr();
    }

    private static List<Name> columns(Namespace names) {
        return names.entries().stream()
                .filter(entry -> !entry.name().isEmpty())
                .map(entry -> new Name(entry.name(), entry.value().type()))
                .toList();
    }

    private static <T> Optional<T> attempt(Supplier<T> work) {
        try {
            return Optional.of(AnalysisState.guarded(work));
        } catch (CoppiceException e) {
            return Optional.empty();
        }
    }
}
