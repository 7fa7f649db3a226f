package dev.coppice.execution.ddl;

import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.dml.DmlTask;
import dev.coppice.execution.query.Build;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.execution.write.TableWrites;
import dev.coppice.history.Effect;
import dev.coppice.history.Effect.Operation;
import dev.coppice.history.Placement;
import dev.coppice.history.Report;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Table;
import dev.coppice.resource.TableService;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.statement.Alteration;
import dev.coppice.sql.statement.ObjectKind;
import dev.coppice.sql.statement.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;

/** Prepares ALTER TABLE and ALTER VIEW. A run rewrites the rows where a column gets another type. */
record AlterTableTask(TableService tables, QueryPlanner queries, Session session, Report report) {
    PreparedStatement prepare(Statement.AlterTable alter) {
        return new PreparedStatement(
                () -> alter(alter, (altered, rows) -> List.of()),
                () -> alter(alter, (altered, rows) -> TableWrites.write(session, altered, rows, Build.Rule.NONE)));
    }

    private Outcome alter(Statement.AlterTable alter, BiFunction<Table, QueryExecution, List<DataFile>> write) {
        AtomicReference<TableId> name = new AtomicReference<>(alter.id());
        List<Alteration> alterations = alter.alterations().stream()
                .map(step -> new Alteration(
                        table -> {
                            Table altered = apply(step, alter.kind(), table);
                            name.set(altered.id());
                            return altered;
                        },
                        step.position()))
                .toList();
        Snapshot before = session.snapshot();
        Operation operation = tables.update(
                session,
                alter.id(),
                alter.ifExists(),
                alterations,
                (old, altered) -> write.apply(altered, converted(old, altered)));
        return Outcome.of(report.withEffect(new Effect(
                DataDefinition.unlessKept(operation, alter.id(), before, session),
                alter.id(),
                null,
                null,
                alter.id().equals(name.get()) ? null : name.get())));
    }

    /** The statement must call the table by its kind. */
    private static Table apply(Alteration step, ObjectKind kind, Table table) {
        if (kind == ObjectKind.VIEW || ObjectKind.of(table) == ObjectKind.VIEW) {
            kind.checkIs(ObjectKind.of(table), table.id());
        }
        return step.change().apply(table);
    }

    private QueryExecution converted(Table old, Table altered) {
        Scan scan = DmlTask.scanOf(old, old.files().list());
        Map<Integer, Expr> values = new HashMap<>();
        scan.bindings().forEach(binding -> values.put(binding.source().id(), binding.column()));
        Rel rows = new Rel.Project(
                scan,
                altered.layout().storedColumns(altered.schema()).stream()
                        .map(column -> Assignment.of(
                                "",
                                Expr.Cast.to(
                                        column.type(),
                                        values.getOrDefault(column.id(), Literal.nullOf(column.type())))))
                        .toList());
        return queries.execution(rows, session).placedAt(Placement.embedded(""));
    }
}
