package dev.coppice.sql.statement;

import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.TableOptions;
import dev.coppice.sql.grammar.GoogleSqlParser.ComparisonContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateTableContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExportDataContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LoadDataContext;
import dev.coppice.sql.grammar.GoogleSqlParser.PartitionColumnsContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TestContext;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr.Literal;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Analyzes the statements that name users' files. Whoever reads or writes the files checks their options. */
record FileAnalyzer(StatementAnalysis analysis) {
    Statement externalTable(CreateTableContext node, TableId id, Statement.IfTaken ifTaken) {
        if (node.query() != null || node.tableOrigin() != null || node.layout().getChildCount() > 0) {
            throw Syntax.error(
                    node,
                    "An external table takes its rows from its files, so it cannot have AS, LIKE, COPY, CLONE, PARTITION BY or CLUSTER BY");
        }
        Options options = new Options(analysis, node.optionList());
        TableOptions tableOptions = options.takeTableOptions().apply(TableOptions.NONE);
        Schema schema = new ColumnAnalyzer(analysis, id).schema(node.tableElements());
        return new Statement.CreateExternalTable(
                id, ifTaken, schema, tableOptions, input(node, options, node.partitionColumns(), id));
    }

    Statement load(LoadDataContext node) {
        TableId id = analysis.newTableId(node.tablePath(), node.temporary());
        return new Statement.Load(
                id,
                !node.OVERWRITE().isEmpty(),
                node.expression() == null ? null : partitionValue(node.expression()),
                new ColumnAnalyzer(analysis, id).schema(node.tableElements()),
                new LayoutAnalyzer(analysis).spec(node.layout()),
                new Options(analysis, node.optionList()).forTable().apply(TableOptions.NONE),
                input(node, new Options(analysis, node.files.optionValue()), node.partitionColumns(), id));
    }

    Statement export(ExportDataContext node) {
        return new Statement.Export(
                analysis.queries().query(node.query()), new Options(analysis, node.optionList()).takeRest());
    }

    /** The value in {@code PARTITIONS (column = value)}. */
    private Literal partitionValue(ExpressionContext node) {
        if (node instanceof TestContext test
                && test.predicate() instanceof ComparisonContext comparison
                && comparison.EQUAL() != null) {
            return analysis.constant(SqlParser.expression(Syntax.text(comparison.operand())), "PARTITIONS");
        }
        throw Syntax.error(node, "PARTITIONS must have the form partitioning_column = value");
    }

    private Statement.FileInput input(
            ParserRuleContext node, Options options, @Nullable PartitionColumnsContext folders, TableId table) {
        List<String> uris = options.takeTexts("uris");
        if (uris.isEmpty()) {
            throw Syntax.error(node, "Option 'uris' is missing or empty.");
        }
        List<Column> folderColumns = folders == null
                ? List.of()
                : new ColumnAnalyzer(analysis, table)
                        .schema(folders.tableElements())
                        .columns();
        return new Statement.FileInput(new FileSource(uris, options.takeRest()), folders != null, folderColumns);
    }
}
