package dev.coppice.sql.analysis.relation;

import com.google.common.collect.Multimap;
import com.google.common.collect.Streams;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.EditFiles;
import dev.coppice.metadata.EditFiles.Action;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TableOptions;
import dev.coppice.sql.analysis.scope.ChangeRequest.Kind;
import dev.coppice.sql.analysis.scope.ChangedRows;
import dev.coppice.sql.analysis.scope.ChangedRows.Era;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.library.Casts;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import dev.coppice.vector.RowStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plans the rows of a change history as a UNION ALL. Each era has at most four operands, however many commits it has, since
 * a scan of all their files is joined to a list of when each was committed.
 */
record ChangePlan(Kind kind, ChangedRows changes, Scope scope) {
    private static final Column TYPE = Column.of(0, "_CHANGE_TYPE", ScalarType.STRING);
    private static final Column TIME = Column.of(0, "_CHANGE_TIMESTAMP", ScalarType.TIMESTAMP);
    private static final Column FOR_UPDATE = Column.of(0, "_CHANGE_IS_FOR_UPDATE", ScalarType.BOOL);
    private static final Schema COMMITS = Schema.of(List.of(Column.FILE_NAME, TIME));

    /** A scan's rows, once for each commit that lists their file. */
    private record Dated(Rel plan, Scan scan, PlanColumn time) {}

    Rel build() {
        List<Rel> parts = new ArrayList<>();
        for (Era era : changes.eras()) {
            if (!era.inserted().isEmpty()) {
                parts.add(wholeFiles(era, era.inserted(), Action.INSERT));
            }
            if (!era.deleted().isEmpty()) {
                parts.add(wholeFiles(era, era.deleted(), Action.DELETE));
            }
            if (kind != Kind.APPENDS && !era.edited().isEmpty()) {
                parts.add(oldRows(era));
            }
            if (!era.edits().isEmpty()) {
                parts.add(newRows(era));
            }
        }
        List<PlanColumn> columns = Stream.concat(changes.columns().stream(), described(TYPE, TIME, FOR_UPDATE))
                .map(column -> PlanColumn.fresh(column.name(), column.type()))
                .toList();
        if (parts.size() > 1) {
            return new Rel.SetOperation(Rel.SetOperation.Kind.UNION_ALL, parts, columns);
        }
        return parts.isEmpty() ? new Rel.Values(columns, List.of()) : parts.get(0);
    }

    private Rel wholeFiles(Era era, Multimap<DataFile, Instant> files, Action action) {
        Dated rows = dated(era.table(), files);
        return shown(era, rows, Literal.of(action.name()), Literal.FALSE);
    }

    /** As they were before DML updated or deleted them. */
    private Rel oldRows(Era era) {
        Scan old = scan(era.table(), era.edited());
        Dated edits = edits(era);
        Expr same = Conditions.all(List.of(
                Operator.EQUAL.test(column(old, Column.FILE_NAME), column(edits.scan, EditFiles.FILE)),
                Operator.EQUAL.test(column(old, Column.FILE_ROW), column(edits.scan, EditFiles.ROW))));
        Dated rows = new Dated(new Rel.Join(Rel.Join.Kind.INNER, old, edits.plan, same), old, edits.time);
        return shown(era, rows, Literal.of(Action.DELETE.name()), is(edits, Action.UPDATE));
    }

    /** Those that DML inserted, or left by an update. */
    private Rel newRows(Era era) {
        Dated edits = edits(era);
        Expr wanted = kind == Kind.APPENDS ? is(edits, Action.INSERT) : Operator.NOT.test(is(edits, Action.DELETE));
        Expr type = Expr.Case.of(
                is(edits, Action.INSERT), Literal.of(Action.INSERT.name()), Literal.of(Action.UPDATE.name()));
        return shown(era, new Dated(new Rel.Filter(edits.plan, wanted), edits.scan, edits.time), type, Literal.FALSE);
    }

    private Dated edits(Era era) {
        Table plain = era.table().withLayout(Layout.PLAIN);
        return dated(plain.withSchema(EditFiles.schemaFor(plain)), era.edits());
    }

    private static Expr is(Dated edits, Action action) {
        return Operator.EQUAL.test(column(edits.scan, EditFiles.ACTION), Literal.of(action.ordinal()));
    }

    private Dated dated(Table table, Multimap<DataFile, Instant> files) {
        Scan scan = scan(table, files.keySet());
        Definition times = Definition.Computed.of(
                COMMITS,
                () -> RowStream.of(
                        COMMITS.types(),
                        files.entries().stream()
                                .map(file -> Values.list(file.getKey().path(), file.getValue()))
                                .toList()));
        Scan commits = Scan.of(Table.of(new TableId("", "", "commits"), times, COMMITS), COMMITS.columns());
        Expr sameFile = Operator.EQUAL.test(
                column(scan, Column.FILE_NAME), commits.columns().get(0));
        return new Dated(
                new Rel.Join(Rel.Join.Kind.INNER, scan, commits, sameFile),
                scan,
                commits.columns().get(1));
    }

    /** It needs no partition filter, since the function's times narrow it already. */
    private Scan scan(Table table, Collection<DataFile> files) {
        scope.analysis().spendOnTable(table.schema().columns().size());
        return Scan.of(
                table.withOptions(TableOptions.NONE).withFiles(TableFiles.of(files)),
                Stream.concat(table.schema().columns().stream(), Stream.of(Column.FILE_NAME, Column.FILE_ROW))
                        .toList());
    }

    private static PlanColumn column(Scan scan, Column source) {
        return scan.bindings().stream()
                .filter(binding -> binding.source().id() == source.id())
                .findFirst()
                .orElseThrow()
                .column();
    }

    private Rel shown(Era era, Dated rows, Expr type, Expr isForUpdate) {
        Stream<Assignment> own = IntStream.range(0, changes.columns().size()).mapToObj(place -> {
            Column column = changes.columns().get(place);
            Column source = era.sources().get(place);
            return Assignment.of(
                    column.name(),
                    source == null
                            ? new Literal(column.type(), Casts.valueIfMissing(column.type()))
                            : converted(column(rows.scan, source), column));
        });
        Stream<Assignment> added = described(
                Assignment.of(TYPE.name(), type),
                Assignment.of(TIME.name(), rows.time),
                Assignment.of(FOR_UPDATE.name(), isForUpdate));
        return new Rel.Project(rows.plan, Stream.concat(own, added).toList());
    }

    /** What says how a row changed. */
    private <T> Stream<T> described(T type, T time, T isForUpdate) {
        return kind == Kind.APPENDS ? Stream.of(type, time) : Stream.of(type, time, isForUpdate);
    }

    /** Only a restore can have narrowed a type. */
    private Expr converted(PlanColumn value, Column column) {
        return widens(value.type(), column.type())
                ? Expr.Cast.to(column.type(), value)
                : TableReferenceAnalyzer.readAs(column.type(), value, column.name(), scope);
    }

    private static boolean widens(Type from, Type to) {
        if (from instanceof ArrayType narrow && to instanceof ArrayType wide) {
            return widens(narrow.element(), wide.element());
        }
        if (from instanceof StructType narrow && to instanceof StructType wide) {
            return narrow.fields().size() <= wide.fields().size()
                    && Streams.zip(
                                    narrow.fields().stream(),
                                    wide.fields().stream(),
                                    (old, now) ->
                                            old.name().equalsIgnoreCase(now.name()) && widens(old.type(), now.type()))
                            .allMatch(Boolean::booleanValue);
        }
        return from instanceof ScalarType scalar && scalar.isNumber() ? Coercions.coerces(from, to) : from.equals(to);
    }
}
