package dev.coppice.sql.statement;

import com.google.common.collect.Streams;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.sql.analysis.ResultNames;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateTableContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateViewContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TableOriginContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TablePathContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import java.time.Instant;
import java.util.List;

/** Analyzes CREATE TABLE in all its forms, and CREATE VIEW. */
record TableAnalyzer(StatementAnalysis analysis, CreateContext create) {
    Statement table(CreateTableContext node) {
        TableId id = idOf(node.tablePath());
        Statement.IfTaken ifTaken = StatementAnalysis.ifTaken(create, node.ifNotExists());
        if (node.EXTERNAL() != null) {
            return new FileAnalyzer(analysis).externalTable(node, id, ifTaken);
        }
        if (node.partitionColumns() != null) {
            throw Syntax.error(node.partitionColumns(), "WITH PARTITION COLUMNS is only for external tables");
        }
        TableOriginContext origin = node.tableOrigin();
        if (node.SNAPSHOT() != null && (origin == null || origin.CLONE() == null)) {
            throw Syntax.error(node, "CREATE SNAPSHOT TABLE must have a CLONE clause");
        }
        if (origin != null && node.tableElements() != null) {
            throw Syntax.error(origin, "A column list cannot be used with LIKE, COPY or CLONE");
        }
        if (origin != null && origin.LIKE() == null) {
            return copy(node, id, ifTaken);
        }
        Table table = origin == null
                ? Table.of(id, Definition.STORED, new ColumnAnalyzer(analysis, id).schema(node.tableElements()))
                : origin(origin, Permission.TABLES_GET).likeness(id, Definition.STORED);
        if (node.query() == null) {
            if (table.schema().columns().isEmpty()) {
                throw Syntax.error(node, "No column definitions in CREATE TABLE");
            }
            return new Statement.CreateTable("CREATE_TABLE", completed(table, node), ifTaken, null, null);
        }
        Rel rows;
        if (table.schema().columns().isEmpty()) {
            rows = analysis.queries().query(node.query());
            table = table.withSchema(schemaOf(rows, node.query(), "CREATE TABLE"));
        } else {
            rows = new InsertAnalyzer(analysis)
                    .rowsOf(node.query(), table.schema().columns());
        }
        table = completed(table, node);
        if (table.layout().isByIngestionTime()) {
            throw Syntax.error(
                    node.query(),
                    "CREATE TABLE AS SELECT cannot make a table that is partitioned by "
                            + "ingestion time. Create the table first, and then INSERT the rows");
        }
        return new Statement.CreateTable("CREATE_TABLE_AS_SELECT", table, ifTaken, rows, null);
    }

    /** What is created is temporary only if the statement says so, whatever else has its name. */
    private TableId idOf(TablePathContext node) {
        return create.temporary() == null
                ? analysis.surroundings().permanentTableId(Syntax.path(node))
                : analysis.newTableId(node, create.temporary());
    }

    Statement view(CreateViewContext node) {
        if (create.temporary() != null) {
            throw Syntax.notSupported(create, "CREATE TEMP VIEW");
        }
        TableId id = idOf(node.tablePath());
        Rel plan = new StoredText(analysis.surroundings().environment())
                .analyzerOfView(id)
                .query(node.query());
        List<String> names = node.viewColumn().stream()
                .map(column -> Syntax.name(column.identifier()))
                .toList();
        Schema schema = names.isEmpty() ? schemaOf(plan, node.query(), "CREATE VIEW") : renamed(plan, node);
        Table view = Table.of(id, new Definition.View(Syntax.text(node.query()), names), schema)
                .withOptions(new Options(analysis, node.optionList()).forTable().apply(TableOptions.NONE));
        return new Statement.CreateTable(
                "CREATE_VIEW", view, StatementAnalysis.ifTaken(create, node.ifNotExists()), null, null);
    }

    private Schema renamed(Rel plan, CreateViewContext node) {
        List<Column> produced = ResultNames.schema(plan.columns()).columns();
        if (produced.size() != node.viewColumn().size()) {
            throw Syntax.error(
                    node.viewColumn(0),
                    "The number of view column names does not match the number of columns produced by the query");
        }
        return Schema.of(Streams.zip(
                        produced.stream(),
                        node.viewColumn().stream(),
                        (column, given) -> column.withName(Syntax.name(given.identifier()))
                                .withDescription(new Options(analysis, given.optionList())
                                        .description()
                                        .orElse("")))
                .toList());
    }

    private static Schema schemaOf(Rel plan, QueryContext node, String statement) {
        List<PlanColumn> columns = plan.columns();
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().isEmpty()) {
                throw Syntax.error(node, statement + " columns must be named, but column " + (i + 1) + " has no name");
            }
        }
        return Syntax.at(node, () -> ResultNames.tableSchema(columns));
    }

    private Statement copy(CreateTableContext node, TableId id, Statement.IfTaken ifTaken) {
        if (node.query() != null || node.layout().getChildCount() > 0) {
            throw Syntax.error(
                    node.tableOrigin(),
                    "COPY and CLONE keep the rows and the layout of their source, so they "
                            + "cannot be used with AS, PARTITION BY or CLUSTER BY");
        }
        Table origin = origin(node.tableOrigin(), Permission.TABLES_GET_DATA);
        if (!origin.definition().hasFiles()) {
            throw Syntax.error(
                    node.tableOrigin(),
                    origin.id().describe() + " cannot be copied, because it has type "
                            + origin.definition().tableType());
        }
        Instant taken = origin.momentOr(analysis.surroundings().environment().now());
        Definition definition = Definition.STORED;
        if (node.SNAPSHOT() != null) {
            definition = new Definition.Snapshot(origin.id(), taken);
        } else if (node.tableOrigin().CLONE() != null) {
            definition = new Definition.Clone(origin.id(), taken);
        }
        Table table = origin.likeness(id, definition).withFiles(origin.files());
        return new Statement.CreateTable(
                node.SNAPSHOT() != null ? "CREATE_SNAPSHOT_TABLE" : "CREATE_TABLE",
                completed(table, node),
                ifTaken,
                null,
                origin);
    }

    private Table origin(TableOriginContext node, Permission permission) {
        TableId id = analysis.surroundings().tableId(Syntax.path(node.tablePath()));
        if (node.systemTime() == null) {
            return analysis.surroundings().table(id, permission);
        }
        if (node.CLONE() == null) {
            throw Syntax.error(
                    node.systemTime(), "FOR SYSTEM_TIME AS OF can be used with CLONE, but not with LIKE or COPY");
        }
        return analysis.surroundings().tableAt(id, analysis.queries().moment(node.systemTime()));
    }

    /** With the statement's layout, options and keys over any that the table has from its origin. */
    private Table completed(Table table, CreateTableContext node) {
        Layout given = new LayoutAnalyzer(analysis).layout(node.layout(), table.schema());
        Layout layout = new Layout(
                (given.partitioning() != null ? given : table.layout()).partitioning(),
                (given.isClustered() ? given : table.layout()).clustering());
        TableOptions options =
                new Options(analysis, node.optionList()).forTable().apply(table.options());
        return new KeyAnalyzer(analysis).withKeys(table.withLayout(layout).withOptions(options), node.tableElements());
    }
}
