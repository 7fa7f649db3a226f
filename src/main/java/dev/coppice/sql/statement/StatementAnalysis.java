package dev.coppice.sql.statement;

import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IfNotExistsContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TablePathContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TemporaryContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.statement.Statement.IfTaken;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The analysis of one statement: what its parts share. */
record StatementAnalysis(AnalysisContext surroundings, QueryAnalyzer queries) {
    StatementAnalysis(AnalysisContext surroundings) {
        this(surroundings, new QueryAnalyzer(surroundings.environment()));
    }

    static IfTaken ifTaken(CreateContext node, @Nullable IfNotExistsContext ifNotExists) {
        if (node.REPLACE() != null && ifNotExists != null) {
            throw Syntax.error(node, "CREATE cannot have both OR REPLACE and IF NOT EXISTS");
        }
        if (node.REPLACE() != null) {
            return IfTaken.REPLACE;
        }
        return ifNotExists != null ? IfTaken.SKIP : IfTaken.FAIL;
    }

    /** The name of a table that the statement may create. */
    TableId newTableId(TablePathContext node, @Nullable TemporaryContext temporary) {
        List<String> path = Syntax.path(node);
        if (temporary == null) {
            return surroundings.tableId(path);
        }
        if (path.size() > 2 || (path.size() == 2 && !path.get(0).equalsIgnoreCase("_SESSION"))) {
            throw Syntax.error(node, "Temporary tables may not be qualified");
        }
        return surroundings.temporaryDatasetId().table(path.get(path.size() - 1));
    }

    /** The table whose rows a statement changes. */
    Table target(TablePathContext node) {
        TableId id = surroundings.tableId(Syntax.path(node));
        if (id.decorator().isPresent()) {
            throw Syntax.error(node, "Table \"" + id + "\" cannot include decorator");
        }
        Table table = surroundings.table(id, Permission.TABLES_UPDATE_DATA);
        if (!table.definition().isWritable()) {
            throw Syntax.error(
                    node,
                    "DML over table " + id + " is not allowed, because it has type "
                            + table.definition().tableType());
        }
        return table;
    }

    /** The expression as a value of the type, or the error that {@code refusal} words from the type that it has. */
    Expr assigned(ExpressionContext node, Namespace names, String clause, Type type, Function<String, String> refusal) {
        Expr value = queries.expression(node, names, clause, type);
        if (!value.type().equals(type)) {
            throw Syntax.error(node, refusal.apply(value.type().sql()));
        }
        return value;
    }

    /** The value of an expression that must be known before any table is read. */
    Literal constant(ExpressionContext node, Expr value, String clause) {
        if (value.contains(part -> part instanceof Expr.Subquery subquery
                && !subquery.plan().scans().isEmpty())) {
            throw Syntax.error(node, clause + " cannot read a table");
        }
        return value instanceof Literal literal
                ? literal
                : Syntax.at(node, () -> surroundings.environment().evaluate(value));
    }

    Literal constant(ExpressionContext node, String clause) {
        return constant(node, queries.expression(node, Namespace.EMPTY, clause), clause);
    }

    /** What a column holds when a statement gives it no value. */
    Expr defaultOf(Column column, Table table) {
        if (column.equals(Column.PARTITION_TIME) && table.layout().partitioning() instanceof Partitioning.ByTime time) {
            return new Literal(
                    ScalarType.TIMESTAMP,
                    time.truncate(surroundings.environment().now()));
        }
        return DefaultValues.of(column, inside(table.id()));
    }

    /** For text that is stored with a table or a view. It outlives its script, so it sees no variable or parameter. */
    Environment inside(TableId owner) {
        return surroundings.environment().inside(owner);
    }
}
