package dev.coppice.engine.duckdb;

import dev.coppice.engine.duckdb.internal.DuckDbTypes;
import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.RenderScope;
import dev.coppice.engine.render.SelectBuilder;
import dev.coppice.metadata.CachedBlocks;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileGroup;
import dev.coppice.pruning.ReferencedFields;
import dev.coppice.sql.function.library.Casts;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.io.File;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Reads a scan's files. Their columns are renamed by place, so no name that a user chose is ever written. */
final class ScanSql {
    /** The types that DuckDB reads from our own files just as it holds them. */
    private static final Set<ScalarType> STORED_AS_HELD = EnumSet.complementOf(
            EnumSet.of(ScalarType.TIMESTAMP, ScalarType.BIGNUMERIC, ScalarType.INTERVAL, ScalarType.JSON));

    private final RenderScope scope;
    private final ExprSql expressions;
    private final ReferencedFields fields;

    ScanSql(RenderScope scope, ExprSql expressions, ReferencedFields fields) {
        this.fields = fields;
        this.scope = scope;
        this.expressions = expressions;
    }

    SelectBuilder read(Scan scan, FileGroup group) {
        List<PlanColumn> stored = group.columns().stream()
                .map(column -> PlanColumn.fresh("", column.type()))
                .toList();
        boolean external = scan.table().definition() instanceof Definition.External;
        SelectBuilder rows = source(scan, group, stored);
        boolean plain = true;
        ToIntFunction<Column> places = group.places();
        for (Scan.Binding binding : scan.bindings()) {
            int place = places.applyAsInt(binding.source());
            if (group.inNanoseconds().contains(place)) {
                scope.define(stored.get(place), ValueSql.cutNanoseconds(scope.sqlOf(stored.get(place))));
            }
            String sql = place < 0
                    ? absent(binding.source(), group)
                    : convert(stored.get(place), binding.column(), external, group);
            scope.define(binding.column(), sql);
            widenIfNarrow(binding.column(), group);
            plain &= place >= 0 && binding.column().type() instanceof ScalarType;
        }
        return plain ? rows.choose(scan.columns()) : rows.compute(scan.columns());
    }

    private SelectBuilder source(Scan scan, FileGroup group, List<PlanColumn> stored) {
        CachedBlocks cached = group.cached();
        if (cached == null) {
            boolean floats = scan.columns().stream()
                    .anyMatch(column -> DuckDbTypes.name(column.type()).contains("DOUBLE"));
            return SelectBuilder.table(scope, DuckDbText.parquet(group.files(), floats), stored);
        }
        PlanColumn block = PlanColumn.fresh("", ScalarType.INT64);
        SelectBuilder rows = SelectBuilder.table(
                scope,
                cached.database() + "." + CachedBlockSql.TABLE,
                Stream.concat(Stream.of(block), stored.stream()).toList());
        CachedBlockSql.tests(scope.sqlOf(block), cached).forEach(rows::where);
        return rows;
    }

    private String convert(PlanColumn stored, PlanColumn wanted, boolean external, FileGroup group) {
        if (group.cached() == null && (external || !STORED_AS_HELD.contains(stored.type()))) {
            scope.define(stored, convertFields(scope.sqlOf(stored), stored.type(), fields.pathsOf(wanted)));
        }
        if (wanted.type() != stored.type()) {
            widenIfNarrow(stored, group);
        }
        return expressions.sql(Expr.Cast.to(wanted.type(), stored));
    }

    /** The scan cache may hold a NUMERIC in 64 bits. */
    private void widenIfNarrow(PlanColumn column, FileGroup group) {
        if (group.cached() != null && column.type() == ScalarType.NUMERIC) {
            scope.widen(column, "::" + DuckDbTypes.name(ScalarType.NUMERIC));
        }
    }

    /** Reads only the fields at these paths of a struct, and leaves the others NULL. */
    private static String convertFields(String column, Type type, List<List<Integer>> paths) {
        if (paths.isEmpty()) {
            return DuckDbText.literal(type, null);
        }
        if (!(type instanceof StructType struct) || paths.contains(List.of())) {
            return ValueSql.convert(column, type);
        }
        return ValueSql.struct(
                struct,
                i -> convertFields(ValueSql.fieldAt(column, i), struct.typeAt(i), ReferencedFields.within(paths, i)));
    }

    /** A pseudo column, or one that was added after the files were written. */
    private static String absent(Column source, FileGroup group) {
        if (source.id() == Column.FILE_NAME.id()) {
            String root = group.root() + File.separator;
            return "replace(substr(filename, " + (root.codePointCount(0, root.length()) + 1) + "), "
                    + DuckDbText.string(File.separator) + ", '/')";
        }
        return source.id() == Column.FILE_ROW.id()
                ? "file_row_number"
                : DuckDbText.literal(source.type(), Casts.valueIfMissing(source.type()));
    }
}
