package dev.coppice.sql.analysis.scope;

import dev.coppice.common.Names;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FrameContext;
import dev.coppice.sql.grammar.GoogleSqlParser.NamedWindowContext;
import dev.coppice.sql.grammar.GoogleSqlParser.OrderByContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WindowClauseContext;
import dev.coppice.sql.grammar.GoogleSqlParser.WindowContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.WindowCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds the named windows of one SELECT, and collects its analytic calls. */
public final class SelectWindows {
    private final CallList<WindowCall> calls = new CallList<>();
    private final Map<String, Specification> named = new HashMap<>();

    /** A specification has a window's own clauses, and those that it takes from a named one. */
    public record Specification(
            List<ExpressionContext> partitionBy,
            @Nullable OrderByContext orderBy,
            @Nullable FrameContext frame) {}

    public SelectWindows(@Nullable WindowClauseContext clause) {
        for (NamedWindowContext window : clause == null ? List.<NamedWindowContext>of() : clause.namedWindow()) {
            String name = Syntax.name(window.identifier());
            if (named.put(Names.fold(name), resolve(window.window())) != null) {
                throw Syntax.error(window, "Duplicate window alias " + name);
            }
        }
    }

    public CallList<WindowCall> calls() {
        return calls;
    }

    public Specification resolve(WindowContext node) {
        if (node.identifier() == null) {
            return new Specification(node.expression(), node.orderBy(), node.frame());
        }
        String name = Syntax.name(node.identifier());
        Specification base = named.get(Names.fold(name));
        if (base == null) {
            throw Syntax.error(node.identifier(), "Unrecognized window alias " + name);
        }
        if (node.PARTITION() != null) {
            throw Syntax.error(node, "Adding a PARTITION BY clause to a named window is not allowed");
        }
        if (node.orderBy() != null && (base.orderBy != null || base.frame != null)) {
            throw Syntax.error(
                    node.orderBy(),
                    "Adding an ORDER BY clause is not allowed here because the referenced window has an ORDER BY or a frame");
        }
        if (node.frame() != null && base.frame != null) {
            throw Syntax.error(
                    node.frame(), "Adding a window frame is not allowed here because the referenced window has one");
        }
        return new Specification(
                base.partitionBy,
                node.orderBy() != null ? node.orderBy() : base.orderBy,
                node.frame() != null ? node.frame() : base.frame);
    }
}
