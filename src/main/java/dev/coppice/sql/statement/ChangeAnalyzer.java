package dev.coppice.sql.statement;

import dev.coppice.metadata.EditFiles;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.grammar.GoogleSqlParser.DeleteContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.FromClauseContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UpdateContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.statement.Statement.Change;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Analyzes UPDATE and DELETE. */
record ChangeAnalyzer(StatementAnalysis analysis) {
    Statement update(UpdateContext node) {
        Target target = Target.of(analysis, node.tablePath(), node.alias());
        Relation input = node.fromClause() == null ? target.relation() : joined(target.relation(), node.fromClause());
        Rel rows = filtered(input, node.expression(), node, "UPDATE");
        List<Expr> values = new SetAnalyzer(analysis, target, input.names()).newRow(node.setClause());
        Rel.Project changes = target.changes(rows, Target.code(EditFiles.Action.UPDATE), values);
        return new Change("UPDATE", target.table(), changes, target.readingAll(changes), true);
    }

    Statement delete(DeleteContext node) {
        Target target = Target.of(analysis, node.tablePath(), node.alias());
        Rel rows = filtered(target.relation(), node.expression(), node, "DELETE");
        Rel.Project changes = target.changes(rows, Target.code(EditFiles.Action.DELETE), target.noValues());
        return new Change("DELETE", target.table(), changes, target.readingAll(changes), false);
    }

    private Relation joined(Relation target, FromClauseContext node) {
        Relation from = analysis.queries().from(node);
        return new Relation(
                new Rel.Join(Rel.Join.Kind.INNER, target.plan(), from.plan(), Literal.TRUE),
                Syntax.at(node, () -> target.names().beside(from.names())));
    }

    private Rel filtered(Relation input, @Nullable ExpressionContext where, ParserRuleContext node, String statement) {
        if (where == null) {
            throw Syntax.error(node, statement + " must have a WHERE clause");
        }
        return new Rel.Filter(input.plan(), analysis.queries().condition(where, input.names(), "WHERE clause"));
    }
}
