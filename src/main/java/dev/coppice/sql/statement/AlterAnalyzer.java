package dev.coppice.sql.statement;

import dev.coppice.common.Position;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.sql.grammar.GoogleSqlParser.AddColumnContext;
import dev.coppice.sql.grammar.GoogleSqlParser.AddKeyContext;
import dev.coppice.sql.grammar.GoogleSqlParser.AlterColumnContext;
import dev.coppice.sql.grammar.GoogleSqlParser.AlterContext;
import dev.coppice.sql.grammar.GoogleSqlParser.AlterationContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ColumnAlterationContext;
import dev.coppice.sql.grammar.GoogleSqlParser.DropColumnContext;
import dev.coppice.sql.grammar.GoogleSqlParser.DropKeyContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.RenameColumnContext;
import dev.coppice.sql.grammar.GoogleSqlParser.RenameTableContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetOptionsContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TablePathContext;
import dev.coppice.sql.parse.Syntax;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Turns ALTER into functions, which are applied to the latest version and checked by whoever runs the statement. */
record AlterAnalyzer(StatementAnalysis analysis) {
    Statement alter(AlterContext node) {
        List<String> path = Syntax.path(node.tablePath());
        boolean ifExists = node.ifExists() != null;
        if (node.SCHEMA() != null) {
            return new Statement.AlterDataset(
                    analysis.surroundings().datasetId(path),
                    ifExists,
                    Alterations.inTurn(
                            node.alteration().stream().map(this::ofDataset).toList()),
                    Syntax.position(node.alteration(0)));
        }
        TableId id = analysis.surroundings().tableId(path);
        ObjectKind kind = node.VIEW() != null ? ObjectKind.VIEW : ObjectKind.TABLE;
        return new Statement.AlterTable(
                kind,
                id,
                ifExists,
                node.alteration().stream()
                        .map(step -> new Alteration(ofTable(step, id, kind), positionOf(step)))
                        .toList());
    }

    /** That of the column, where the alteration names one. */
    private static Position positionOf(AlterationContext node) {
        return Syntax.position(
                node instanceof AddColumnContext add
                        ? add.columnDefinition()
                        : Objects.requireNonNullElse(node.getRuleContext(IdentifierContext.class, 0), node));
    }

    private UnaryOperator<Dataset> ofDataset(AlterationContext node) {
        if (!(node instanceof SetOptionsContext set)) {
            throw Syntax.error(node, "ALTER SCHEMA supports only SET OPTIONS");
        }
        return new Options(analysis, set.optionList()).forDataset();
    }

    private UnaryOperator<Table> ofTable(AlterationContext node, TableId id, ObjectKind kind) {
        ColumnAnalyzer columns = new ColumnAnalyzer(analysis, id);
        if (node instanceof SetOptionsContext set) {
            UnaryOperator<TableOptions> change = new Options(analysis, set.optionList()).forTable();
            return table -> table.withOptions(change.apply(table.options()));
        } else if (node instanceof AlterColumnContext alter
                && (kind == ObjectKind.TABLE || alter.columnAlteration().optionList() != null)) {
            return Alterations.onColumn(
                    alter.identifier(), alter.ifExists(), ofColumn(alter.columnAlteration(), columns));
        } else if (kind == ObjectKind.VIEW) {
            throw Syntax.error(node, "ALTER VIEW supports only SET OPTIONS");
        } else if (node instanceof AddColumnContext add) {
            Column column = columns.column(add.columnDefinition());
            UnaryOperator<Table> addKeys = new KeyAnalyzer(analysis).addOwn(add.columnDefinition());
            return table -> add.ifNotExists() != null
                            && table.schema().column(column.name()).isPresent()
                    ? table
                    : addKeys.apply(table.withSchema(table.schema().adding(column)));
        } else if (node instanceof DropColumnContext drop) {
            return Alterations.onColumn(
                    drop.identifier(),
                    drop.ifExists(),
                    (table, column) -> table.schema().dropping(column));
        } else if (node instanceof RenameColumnContext rename) {
            return Alterations.onColumn(
                    rename.from,
                    rename.ifExists(),
                    (table, column) -> table.schema().replacing(column.withName(Syntax.name(rename.to))));
        } else if (node instanceof AddKeyContext add) {
            return new KeyAnalyzer(analysis).add(add.keyConstraint());
        } else if (node instanceof DropKeyContext drop) {
            return table -> KeyAnalyzer.drop(table, drop);
        }
        TableId renamed = newName(((RenameTableContext) node).tablePath(), id);
        return table -> table.withId(renamed);
    }

    private BiFunction<Table, Column, Schema> ofColumn(ColumnAlterationContext node, ColumnAnalyzer columns) {
        if (node.columnSchema() != null) {
            Column wanted = columns.column("", node.columnSchema());
            return (table, column) -> table.schema().replacing(Alterations.retyped(column, wanted));
        }
        UnaryOperator<Column> change;
        if (node.optionList() != null) {
            change = new Options(analysis, node.optionList()).forColumn();
        } else if (node.expression() != null) {
            change = column -> columns.withDefault(column, node.expression());
        } else {
            change = column -> node.NULL() != null ? column.withRequired(false) : column.withDefaultValue(null);
        }
        return (table, column) -> table.schema().replacing(change.apply(column));
    }

    private static TableId newName(TablePathContext node, TableId old) {
        List<String> path = Syntax.path(node);
        if (path.size() > 1) {
            throw Syntax.error(node, "The new name of a table cannot be qualified: it stays in its dataset");
        }
        return old.datasetId().table(path.get(0));
    }
}
