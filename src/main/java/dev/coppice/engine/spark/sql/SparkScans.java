package dev.coppice.engine.spark.sql;

import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.RenderScope;
import dev.coppice.engine.render.SelectBuilder;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FileGroup;
import dev.coppice.pruning.ReferencedFields;
import dev.coppice.sql.function.library.Casts;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Reads a scan's files. Their columns are renamed by place, so no name that a user chose is ever written. */
final class SparkScans {
    private final RenderScope scope;
    private final ExprSql expressions;
    private final StatementReferences references;
    private final ReferencedFields fields;

    SparkScans(RenderScope scope, ExprSql expressions, StatementReferences references, ReferencedFields fields) {
        this.scope = scope;
        this.expressions = expressions;
        this.references = references;
        this.fields = fields;
    }

    SelectBuilder read(Scan scan, FileGroup group) {
        ToIntFunction<Column> places = group.places();
        List<Column> wanted = new ArrayList<>();
        Map<Scan.Binding, PlanColumn> stored = new LinkedHashMap<>();
        for (Scan.Binding binding : scan.bindings()) {
            if (binding.source().id() < 0) {
                throw new Refusal("the column " + binding.source().name());
            }
            int place = places.applyAsInt(binding.source());
            if (place >= 0) {
                Column column = group.columns().get(place);
                Type type = SparkTypes.storedAs(column.type());
                wanted.add(Column.of(column.id(), column.name(), onlyAt(fields.pathsOf(binding.column()), type)));
                stored.put(binding, PlanColumn.fresh("", type));
            }
        }
        SelectBuilder rows = SelectBuilder.table(
                scope,
                references.nameOf(new StatementReferences.Source(group.files(), wanted)),
                List.copyOf(stored.values()));
        stored.values().forEach(column -> scope.define(column, held(scope.sqlOf(column), column.type())));
        for (Scan.Binding binding : scan.bindings()) {
            Type type = binding.column().type();
            PlanColumn column = stored.get(binding);
            Expr value =
                    column == null ? new Expr.Literal(type, Casts.valueIfMissing(type)) : Expr.Cast.to(type, column);
            scope.define(binding.column(), expressions.sql(value));
        }
        return rows.compute(scan.columns());
    }

    /** The fields off these paths get names that no file has, so Spark leaves them NULL without reading them. */
    private static Type onlyAt(List<List<Integer>> paths, Type type) {
        if (type instanceof ArrayType array) {
            return new ArrayType(onlyAt(paths, array.element()));
        }
        if (!(type instanceof StructType struct)
                || paths.contains(List.of())
                || paths.stream()
                        .allMatch(path -> path.get(0) >= struct.fields().size())) {
            return type;
        }
        return new StructType(IntStream.range(0, struct.fields().size())
                .mapToObj(i -> {
                    List<List<Integer>> within = ReferencedFields.within(paths, i);
                    String name = within.isEmpty()
                            ? "(" + i + ")"
                            : struct.fields().get(i).name();
                    return new StructType.Field(name, onlyAt(within, struct.typeAt(i)));
                })
                .toList());
    }

    /**
     * The cast renames fields. A float is kept from being a bare column, or Parquet's reader would skip rows for Spark by
     * bounds that leave NaN out, and by dictionaries that tell the two zeros apart.
     */
    private static String held(String column, Type type) {
        return type == ScalarType.FLOAT64 ? "(" + column + " * 1D)" : SparkSyntax.INSTANCE.cast(column, type);
    }
}
