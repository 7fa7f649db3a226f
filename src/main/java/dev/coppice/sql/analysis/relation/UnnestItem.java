package dev.coppice.sql.analysis.relation;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.expression.PathResolver;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.FromItemContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NamedSourceContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SourceContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnnestSourceContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WithOffsetContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array in a FROM clause: UNNEST, or a path such as {@code t.tags}. It may read the items before it. */
record UnnestItem(Expr array, PlanColumn element, @Nullable PlanColumn offset) {

    /** Null if the item is no array. */
    static @Nullable UnnestItem of(FromItemContext node, Scope scope) {
        String implicitAlias = "";
        Operand array = null;
        if (node.source() instanceof UnnestSourceContext source) {
            array = ExpressionAnalyzer.analyze(source.unnest().expression(), scope);
        } else if (node.source() instanceof NamedSourceContext source && source.OPEN() == null) {
            array = PathResolver.arrayPath(source.tablePath(), scope);
            List<IdentifierContext> names = source.tablePath().identifier();
            implicitAlias = Syntax.name(names.get(names.size() - 1));
        }
        if (array == null) {
            return null;
        }
        if (!(array.type() instanceof ArrayType type)) {
            throw notAnArray(node.source(), array);
        }
        if (node.pivot() != null || node.unpivot() != null || node.sample() != null || node.systemTime() != null) {
            throw Syntax.error(
                    node, "PIVOT, UNPIVOT, TABLESAMPLE and FOR SYSTEM_TIME are not allowed with array scans");
        }
        WithOffsetContext offset = node.withOffset();
        return new UnnestItem(
                array.expr(),
                PlanColumn.fresh(FromItemAnalyzer.alias(node.alias(), implicitAlias), type.element()),
                offset == null
                        ? null
                        : PlanColumn.fresh(FromItemAnalyzer.alias(offset.alias(), "offset"), ScalarType.INT64));
    }

    private static CoppiceException notAnArray(SourceContext node, Operand value) {
        return node instanceof UnnestSourceContext source
                ? Syntax.error(
                        source.unnest().expression(),
                        "Values referenced in UNNEST must be arrays. UNNEST contains expression of type "
                                + value.describe())
                : Syntax.error(
                        node,
                        "Values referenced in FROM clause must be arrays. " + node.getText() + " has type "
                                + value.describe());
    }

    Namespace names() {
        Namespace elements = Namespace.ofValue(element, element.name());
        return offset == null ? elements : elements.beside(Namespace.ofColumns(List.of(offset)));
    }

    Rel joinedTo(Rel input, Expr condition, boolean outer) {
        return new Rel.Unnest(input, array, element, offset, condition, outer);
    }

    Relation alone() {
        return new Relation(joinedTo(Rel.Values.ONE_ROW, Literal.TRUE, false), names());
    }
}
