package dev.coppice.sql.statement;

import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.KeyConstraint;
import dev.coppice.metadata.KeyConstraints;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.sql.grammar.GoogleSqlParser.ColumnDefinitionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.DropKeyContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.KeyConstraintContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ReferenceContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TableElementContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TableElementsContext;
import dev.coppice.sql.parse.Syntax;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads primary and foreign keys. Each becomes a change to a table, since a key names the columns of one. */
record KeyAnalyzer(StatementAnalysis analysis) {
    /** The table with the keys of its CREATE statement, whether they stand alone or follow a column. */
    Table withKeys(Table table, @Nullable TableElementsContext node) {
        Table keyed = table;
        for (TableElementContext element : node == null ? List.<TableElementContext>of() : node.tableElement()) {
            keyed = (element.keyConstraint() != null
                            ? add(element.keyConstraint())
                            : addOwn(element.columnDefinition()))
                    .apply(keyed);
        }
        return keyed;
    }

    /** The keys that follow a column's definition. */
    UnaryOperator<Table> addOwn(ColumnDefinitionContext column) {
        return Alterations.inTurn(column.columnSchema().columnAttribute().stream()
                .filter(attribute -> attribute.PRIMARY() != null || attribute.reference() != null)
                .map(attribute ->
                        add(List.of(column.identifier()), attribute.identifier(), attribute.reference(), false))
                .toList());
    }

    UnaryOperator<Table> add(KeyConstraintContext node) {
        return add(node.identifierList().identifier(), node.identifier(), node.reference(), node.ifNotExists() != null);
    }

    static Table drop(Table table, DropKeyContext node) {
        String name = node.identifier() == null ? "" : Syntax.name(node.identifier());
        List<KeyConstraint> keys = table.options().keys();
        List<KeyConstraint> kept = keys.stream()
                .filter(key ->
                        name.isEmpty() ? key.references() != null : !key.name().equalsIgnoreCase(name))
                .toList();
        if (kept.size() == keys.size() && node.ifExists() == null) {
            throw Syntax.error(
                    node, table.id().describe() + " has no " + (name.isEmpty() ? "primary key" : "constraint " + name));
        }
        return table.withOptions(table.options().withKeys(kept));
    }

    private UnaryOperator<Table> add(
            List<IdentifierContext> columns,
            @Nullable IdentifierContext name,
            @Nullable ReferenceContext reference,
            boolean ifNotExists) {
        TableId referenced =
                reference == null ? null : analysis.surroundings().tableId(Syntax.path(reference.tablePath()));
        List<String> referencedColumns = reference == null ? List.of() : referencedColumns(reference, columns.size());
        return table -> {
            List<KeyConstraint> keys = table.options().keys();
            String keyName = name != null
                    ? Syntax.name(name)
                    : reference == null ? KeyConstraints.PRIMARY : KeyConstraints.freeName(keys);
            if (ifNotExists && KeyConstraints.isTaken(keys, keyName)) {
                return table;
            }
            List<Integer> ids = columns.stream()
                    .map(column -> Alterations.column(table, column).id())
                    .toList();
            KeyConstraint key = new KeyConstraint(keyName, ids, referenced, referencedColumns);
            Syntax.check(columns.get(0), () -> KeyConstraints.checkFree(table, keys, key));
            return table.withOptions(table.options()
                    .withKeys(Stream.concat(keys.stream(), Stream.of(key)).toList()));
        };
    }

    private List<String> referencedColumns(ReferenceContext node, int count) {
        Table table = analysis.surroundings()
                .table(analysis.surroundings().tableId(Syntax.path(node.tablePath())), Permission.TABLES_GET);
        List<Column> columns = node.identifierList().identifier().stream()
                .map(name -> Alterations.column(table, name))
                .toList();
        if (columns.size() != count) {
            throw Syntax.error(
                    node, "Foreign key definition must include the same number of column names as it references");
        }
        List<String> names = columns.stream().map(Column::name).toList();
        return Syntax.at(node, () -> {
            KeyConstraints.checkReferable(table, names);
            return names;
        });
    }
}
