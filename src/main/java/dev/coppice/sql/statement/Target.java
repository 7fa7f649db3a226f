package dev.coppice.sql.statement;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.EditFiles;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.grammar.GoogleSqlParser.AliasContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TablePathContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.statement.Statement.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table of an UPDATE, a DELETE or a MERGE, as the statement reads it.
 *
 * @param oldValues the stored columns
 */
record Target(Table table, Scan scan, Relation relation, List<PlanColumn> oldValues, PlanColumn file, PlanColumn row) {
    static Target of(StatementAnalysis analysis, TablePathContext path, @Nullable AliasContext aliasNode) {
        Table table = analysis.target(path);
        // Choosing rows to change tells what they hold, so this takes the right to read them too.
        analysis.surroundings().table(table.id(), Permission.TABLES_GET_DATA);
        String alias = aliasNode != null ? Syntax.name(aliasNode.identifier()) : Syntax.implicitAlias(path);
        List<Column> sources = new ArrayList<>(table.layout().storedColumns(table.schema()));
        int stored = sources.size();
        sources.addAll(List.of(Column.FILE_NAME, Column.FILE_ROW));
        Scan scan = Scan.of(table, sources);
        List<PlanColumn> columns = scan.columns();
        return new Target(
                table,
                scan,
                QueryAnalyzer.relation(scan, alias),
                columns.subList(0, stored),
                columns.get(stored),
                columns.get(stored + 1));
    }

    static Expr code(EditFiles.Action action) {
        return Literal.of(action.ordinal());
    }

    List<Column> storedColumns() {
        return table.layout().storedColumns(table.schema());
    }

    /** What stands for the new row where there is none. */
    List<Expr> noValues() {
        return oldValues.stream()
                .<Expr>map(column -> Literal.nullOf(column.type()))
                .toList();
    }

    /** The plan of {@link Change#changes()}, with a change for each input row. */
    Rel.Project changes(Rel input, Expr action, List<Expr> newValues) {
        return new Rel.Project(
                input,
                Stream.concat(Stream.of(action, file, row), newValues.stream())
                        .map(value -> Assignment.of("", value))
                        .toList());
    }

    /** The same plan, reading every column of the target. */
    Rel readingAll(Rel.Project changes) {
        return new Rel.Project(
                changes.input(),
                Stream.concat(changes.assignments().stream(), oldValues.stream().map(Assignment::keep))
                        .toList());
    }
}
