package dev.coppice.sql.analysis.relation;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import dev.coppice.sql.analysis.scope.AnalyzedQuery;
import dev.coppice.sql.analysis.scope.Inliner;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Namespace.Entry;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Analyzes references to tables, views and wildcard tables, with their pseudo columns. */
public final class TableReferenceAnalyzer {
    private static final String TABLE_SUFFIX = "_TABLE_SUFFIX";

    private TableReferenceAnalyzer() {}

    static Relation read(List<String> path, String alias, Scope scope) {
        String name = path.get(path.size() - 1);
        if (name.endsWith("*")) {
            List<String> prefixPath = new ArrayList<>(path);
            prefixPath.set(path.size() - 1, name.substring(0, name.length() - 1));
            return wildcard(prefixPath, alias, scope);
        }
        return read(scope.environment().table(path), alias, scope);
    }

    static Relation read(Table table, String alias, Scope scope) {
        scope.analysis().spendOnTable(table.schema().columns().size());
        if (table.definition() instanceof Definition.View view) {
            return Inliner.view(table.id(), scope, inner -> view(view, inner)).as(alias);
        }

        Scan scan = scanAll(table);
        return new Relation(scan, columns(scan).as(alias));
    }

    private static AnalyzedQuery view(Definition.View view, Scope scope) {
        AnalyzedQuery result = QueryExpressionAnalyzer.analyze(scope.analysis().parseQuery(view.query()), scope);
        List<String> names = view.columnNames();
        if (names.isEmpty()) {
            return result;
        }
        Rel plan = result.flattened().plan();
        List<PlanColumn> columns = plan.columns();
        if (names.size() != columns.size()) {
            throw CoppiceException.invalidQuery(
                    "The view names " + names.size() + " columns, but its query has " + columns.size());
        }
        List<Assignment> renamed = IntStream.range(0, names.size())
                .mapToObj(i -> Assignment.of(names.get(i), columns.get(i)))
                .toList();
        return AnalyzedQuery.of(new Rel.Project(plan, renamed), false);
    }

    private static Scan scanAll(Table table) {
        List<Column> columns = new ArrayList<>(table.layout().storedColumns(table.schema()));
        if (table.definition() instanceof Definition.External) {
            columns.add(Column.FILE_NAME);
        }
        return Scan.of(table, columns);
    }

    /** The scan's columns that a user may name. */
    public static Namespace columns(Scan scan) {
        List<Entry> entries = new ArrayList<>();
        boolean isExternal = scan.table().definition() instanceof Definition.External;
        for (Scan.Binding binding : scan.bindings()) {
            Column source = binding.source();
            boolean isPartitionTime = source.id() == Column.PARTITION_TIME.id();
            if (!source.isPseudo() || isPartitionTime || isExternal) {
                entries.add(new Entry(source.name(), binding.column(), source.isPseudo()));
            }
            if (isPartitionTime
                    && scan.table().layout().partitioning() instanceof Partitioning.ByTime time
                    && time.granularity() == Granularity.DAY) {
                entries.add(new Entry("_PARTITIONDATE", Functions.call("DATE", binding.column()), true));
            }
        }
        return Namespace.of(entries);
    }

    /** A UNION ALL of the tables, with the columns of the newest. */
    private static Relation wildcard(List<String> prefixPath, String alias, Scope scope) {
        List<Table> tables = scope.environment().tablesWithPrefix(prefixPath);
        for (Table table : tables) {
            if (!table.definition().hasFiles()) {
                throw CoppiceException.invalidQuery(
                        (table.definition() instanceof Definition.View ? "Views" : "External tables")
                                + " cannot be queried through prefix. The first is " + table.id());
            }
        }

        Table newest = Collections.max(tables, Table.BY_CREATION);
        List<Entry> wanted = columns(scanAll(newest)).entries();
        List<Rel> parts = new ArrayList<>();
        for (Table table : tables) {
            scope.analysis().spendOnTable(wanted.size());
            parts.add(wildcardPart(
                    table,
                    wanted,
                    table.id()
                            .table()
                            .substring(prefixPath.get(prefixPath.size() - 1).length()),
                    scope));
        }
        List<PlanColumn> columns = parts.get(0).columns().stream()
                .map(column -> PlanColumn.fresh(column.name(), column.type()))
                .toList();
        List<Entry> entries = IntStream.range(0, columns.size())
                .mapToObj(i -> new Entry(
                        columns.get(i).name(),
                        columns.get(i),
                        i == wanted.size() || wanted.get(i).hidden()))
                .toList();
        return new Relation(
                new Rel.SetOperation(Rel.SetOperation.Kind.UNION_ALL, parts, columns),
                Namespace.of(entries).as(alias));
    }

    private static Rel wildcardPart(Table table, List<Entry> wanted, String suffix, Scope scope) {
        Scan scan = scanAll(table);
        Namespace own = columns(scan);
        List<Assignment> assignments = new ArrayList<>();
        for (Entry entry : wanted) {
            Type type = entry.value().type();
            Entry found = own.column(entry.name());
            assignments.add(Assignment.of(
                    entry.name(),
                    found == null ? Literal.nullOf(type) : readAs(type, found.value(), entry.name(), scope)));
        }
        assignments.add(Assignment.of(TABLE_SUFFIX, Literal.of(suffix)));
        return new Rel.Project(scan, assignments);
    }

    /** A struct's fields match by name. A value of another type fails only the queries that read it. */
    static Expr readAs(Type type, Expr value, String name, Scope scope) {
        if (value.type().equals(type)) {
            return value;
        }
        if (type instanceof StructType struct && value.type() instanceof StructType) {
            Namespace own = Namespace.ofValue(value, "");
            List<Expr> fields = new ArrayList<>();
            for (StructType.Field field : struct.fields()) {
                Entry found = own.column(field.name());
                fields.add(
                        found == null
                                ? Literal.nullOf(field.type())
                                : readAs(field.type(), found.value(), name + "." + field.name(), scope));
            }
            return Expr.Case.of(
                    Operator.IS_NULL.test(value), Literal.nullOf(type), new Expr.MakeStruct(fields, struct));
        }
        Literal message = Literal.of(
                "Cannot read field '" + name + "' of type " + value.type().sql() + " as " + type.sql());
        Expr error =
                Coercions.coerce(Functions.get("ERROR").call(List.of(Operand.literal(message)), false, scope), type);
        return Expr.Case.of(Operator.IS_NULL.test(value), Literal.nullOf(type), error);
    }
}
