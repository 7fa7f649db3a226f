package dev.coppice.sql.analysis.relation;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.grammar.GoogleSqlParser.AliasContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FromItemContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NamedSourceContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ParenthesizedSourceContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QuerySourceContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SampleContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SourceContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Rel;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Analyzes one item of a FROM clause, with its alias and the operators that follow it. */
public final class FromItemAnalyzer {
    private FromItemAnalyzer() {}

    public static Relation analyze(FromItemContext node, Scope outer) {
        UnnestItem array = UnnestItem.of(node, outer.nested(Namespace.EMPTY, "UNNEST"));
        if (array != null) {
            return array.alone();
        }
        if (node.withOffset() != null) {
            throw Syntax.error(node.withOffset(), "WITH OFFSET can only be used with array scans");
        }
        Relation relation = node.systemTime() == null ? source(node.source(), node.alias(), outer) : past(node, outer);
        if (node.pivot() != null) {
            relation = PivotAnalyzer.apply(relation, node.pivot(), outer);
        } else if (node.unpivot() != null) {
            relation = UnpivotAnalyzer.apply(relation, node.unpivot());
        }
        return node.sample() == null ? relation : sample(relation, node.sample(), outer);
    }

    static String alias(@Nullable AliasContext node, String otherwise) {
        return node == null ? otherwise : Syntax.name(node.identifier());
    }

    private static Relation source(SourceContext node, @Nullable AliasContext alias, Scope outer) {
        if (node instanceof QuerySourceContext source) {
            return QueryExpressionAnalyzer.analyze(source.query(), outer).as(alias(alias, ""));
        }
        if (node instanceof ParenthesizedSourceContext source) {
            FromItemContext first = source.fromClause().fromItem();
            if (source.fromClause().getChildCount() == 1 && first.getChildCount() == 1) {
                return source(first.source(), alias, outer);
            }
            if (alias != null) {
                throw Syntax.error(alias, "Syntax error: A parenthesized join cannot have an alias");
            }
            return JoinAnalyzer.analyze(source.fromClause(), outer);
        }
        if (!(node instanceof NamedSourceContext source)) {
            throw Syntax.error(node, "Syntax error: UNNEST cannot stand alone in parentheses");
        }
        try {
            return named(source, alias, outer);
        } catch (CoppiceException e) {
            throw e.reason() == Reason.INVALID_QUERY ? e.at(Syntax.position(node)) : e;
        }
    }

    private static Relation named(NamedSourceContext node, @Nullable AliasContext aliasNode, Scope outer) {
        List<String> path = Syntax.path(node.tablePath());
        if (node.OPEN() != null) {
            return TableFunctionInliner.call(path, node.argument(), outer).as(alias(aliasNode, ""));
        }
        String alias = alias(aliasNode, Syntax.implicitAlias(node.tablePath()));
        AnalyzedQuery common = commonTable(node, outer);
        return common != null ? common.as(alias) : TableReferenceAnalyzer.read(path, alias, outer);
    }

    private static @Nullable AnalyzedQuery commonTable(NamedSourceContext node, Scope outer) {
        List<String> path = Syntax.path(node.tablePath());
        boolean isOneName = path.size() == 1 || node.tablePath().getChildCount() == 1;
        return isOneName ? outer.tables().reference(String.join(".", path)) : null;
    }

    private static Relation past(FromItemContext node, Scope outer) {
        if (!(node.source() instanceof NamedSourceContext source) || source.OPEN() != null) {
            throw SystemTime.notFor(node.systemTime(), "a subquery, a join or a table function");
        }
        if (commonTable(source, outer) != null) {
            throw SystemTime.notFor(node.systemTime(), "tables defined in WITH clause");
        }
        List<String> path = Syntax.path(source.tablePath());
        if (path.get(path.size() - 1).endsWith("*")) {
            throw SystemTime.notFor(node.systemTime(), "a wildcard table");
        }
        Instant moment = SystemTime.of(node.systemTime(), outer);
        String alias = alias(node.alias(), Syntax.implicitAlias(source.tablePath()));
        try {
            return TableReferenceAnalyzer.read(outer.environment().tableAt(path, moment), alias, outer);
        } catch (CoppiceException e) {
            throw e.reason() == Reason.INVALID_QUERY ? e.at(Syntax.position(source)) : e;
        }
    }

    static Relation sample(Relation input, SampleContext node, Scope outer) {
        if (!Syntax.name(node.identifier()).equalsIgnoreCase("SYSTEM") || node.PERCENT() == null) {
            throw Syntax.notSupported(node, "Sampling other than by TABLESAMPLE SYSTEM (n PERCENT)");
        }
        Expr size = ExpressionAnalyzer.analyze(node.expression(), outer.nested(Namespace.EMPTY, "TABLESAMPLE"))
                .expr();
        if (!(size instanceof Literal literal && literal.value() instanceof Number percent)) {
            throw Syntax.error(node.expression(), "PERCENT expects either a double or an integer literal or parameter");
        }
        if (!(percent.doubleValue() >= 0 && percent.doubleValue() <= 100)) {
            throw Syntax.error(node.expression(), "PERCENT value must be in the range [0, 100]");
        }
        outer.analysis().noteSample();
        return input.withPlan(new Rel.Sample(input.plan(), percent.doubleValue()));
    }
}
