package dev.coppice.sql.statement;

import com.google.common.graph.Traverser;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Table;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import org.antlr.v4.runtime.ParserRuleContext;

/** Analyzes a condition on one table's rows that comes by itself, as a read session's row restriction does. */
public final class TableFilter {
    private static final String CLAUSE = "row restriction";

    private TableFilter() {}

    /** The rows that pass, which are all of them if the text is blank. */
    public static Relation apply(String text, Table table, Environment environment) {
        Relation all = QueryAnalyzer.relation(Scan.of(table, table.layout().storedColumns(table.schema())), "");
        if (text.isBlank()) {
            return all;
        }
        ExpressionContext node = SqlParser.expression(text);
        refuseQueriesIn(node);
        Rel rows = new Rel.Filter(all.plan(), new QueryAnalyzer(environment).condition(node, all.names(), CLAUSE));
        if (rows.scans().size() > 1) {
            throw CoppiceException.invalidQuery("A row restriction cannot call a function that reads a table");
        }
        return all.withPlan(rows);
    }

    /** A long chain of operators makes a tree that is too deep for recursion. */
    private static void refuseQueriesIn(ParserRuleContext root) {
        Traverser<ParserRuleContext> tree = Traverser.forTree(node -> node.getRuleContexts(ParserRuleContext.class));
        for (ParserRuleContext node : tree.breadthFirst(root)) {
            if (node instanceof QueryContext) {
                throw Syntax.error(node, "A row restriction cannot have a subquery");
            }
        }
    }
}
