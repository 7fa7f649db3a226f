package dev.coppice.execution.ddl;

import dev.coppice.access.Arrangement;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.RewriteTable;
import dev.coppice.catalog.commit.TableOperation;
import dev.coppice.catalog.commit.UpdateMetadata;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.dml.DmlTask;
import dev.coppice.execution.load.FileStatements;
import dev.coppice.execution.query.Build;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.write.Restrictions;
import dev.coppice.execution.write.TableWrites;
import dev.coppice.history.Effect.Operation;
import dev.coppice.history.Placement;
import dev.coppice.history.Report;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.statement.ObjectKind;
import dev.coppice.sql.statement.Statement;
import dev.coppice.sql.statement.Statement.IfTaken;
import dev.coppice.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs CREATE and ALTER of tables and views. */
public record TableDefinitionTask(Session session, QueryPlanner queries, Report report) {
    public Outcome create(Statement.CreateTable create) {
        Table table = create.table();
        authorizeCreation(table.id());
        if (create.origin() != null) {
            session.accessControl().authorizeWhole(create.origin());
        }
        if (table.definition() instanceof Definition.View
                && report.referencedTables().contains(table.id())) {
            throw CoppiceException.invalidQuery("The view " + table.id() + " would refer to itself");
        }
        if (create.rows() == null) {
            return created(Outcome.of(report), table, create.ifTaken(), create.origin());
        }
        // Whatever the catalog would refuse, it refuses now, before a row is read.
        if (put(new Draft(session.snapshot(), session.now()), table, create.ifTaken()) == Operation.SKIP) {
            return Outcome.of(report.withEffect(Operation.SKIP, table.id())).withRows(table.schema(), null);
        }
        QueryExecution rows = queries.charged(create.rows(), session);
        Table filled = table.withFiles(TableFiles.of(write(table, rows)));
        return created(Outcome.of(report, rows), filled, create.ifTaken(), null);
    }

    public Outcome createExternal(Statement.CreateExternalTable create, FileStatements files) {
        authorizeCreation(create.id());
        return created(Outcome.of(report), files.externalTable(create, session), create.ifTaken(), null);
    }

    public Outcome alter(Statement.AlterTable alter) {
        TableId id = alter.id();
        DefinitionTask.prepareFor(id, session);
        session.authorize(Permission.TABLES_UPDATE, id);
        if (alter.ifExists() && !session.snapshot().exists(id)) {
            return Outcome.of(report.withEffect(Operation.SKIP, id));
        }
        Table old = session.snapshot().table(id);
        Table altered = alter.change().apply(old);
        checkAlterable(alter.kind(), old, altered);
        Arrangement.checkChange(session.access(), old, altered);
        if (!altered.id().equals(id)) {
            authorizeCreation(altered.id());
        }
        TableOperation operation = changesTypes(old, altered)
                ? new RewriteTable(old, rewritten(old, altered))
                : new UpdateMetadata(old, altered);
        session.commit(draft -> {
            draft.apply(operation);
            if (!altered.id().equals(id)) {
                draft.renameTable(id, altered.id());
            }
        });
        return Outcome.of(report.withEffect(Operation.ALTER, id));
    }

    private void authorizeCreation(TableId id) {
        DefinitionTask.prepareFor(id, session);
        session.authorize(Permission.TABLES_CREATE, id.datasetId());
    }

    private Outcome created(Outcome outcome, Table table, IfTaken ifTaken, @Nullable Table origin) {
        Operation operation = DefinitionTask.commit(session, draft -> {
            Operation done = put(draft, table, ifTaken);
            if (origin != null && done != Operation.SKIP) {
                Restrictions.inherit(draft, session, List.of(origin), table.id());
            }
            return done;
        });
        return outcome.withReport(outcome.report().withEffect(operation, table.id()))
                .withRows(table.schema(), null);
    }

    private static Operation put(Draft draft, Table table, IfTaken ifTaken) {
        Optional<Table> old = draft.snapshot().findTable(table.id());
        Operation operation = DefinitionTask.creation(table.id(), old.isPresent(), ifTaken);
        if (operation != Operation.SKIP) {
            old.ifPresent(replaced -> checkReplaceable(replaced, table));
            draft.replaceTable(table);
        }
        return operation;
    }

    private static void checkReplaceable(Table old, Table table) {
        ObjectKind.of(table).checkIs(ObjectKind.of(old), old.id());
        String existing = LayoutSpec.of(old.layout(), old.schema()).describe();
        String wanted = LayoutSpec.of(table.layout(), table.schema()).describe();
        if (!existing.equalsIgnoreCase(wanted)) {
            throw CoppiceException.invalid(
                    "Cannot replace a table with a different partitioning spec. Instead, DROP the "
                            + "table, and then recreate it. New partitioning spec is " + wanted
                            + " and existing spec is " + existing);
        }
    }

    private static void checkAlterable(ObjectKind kind, Table old, Table altered) {
        boolean onlyOptions = altered.schema().equals(old.schema());
        if (kind == ObjectKind.VIEW || ObjectKind.of(old) == ObjectKind.VIEW) {
            kind.checkIs(ObjectKind.of(old), old.id());
        } else if (!onlyOptions) {
            TableWrites.checkWritable(old);
        }
    }

    private static boolean changesTypes(Table old, Table altered) {
        Map<Integer, Type> types = old.schema().columns().stream().collect(Collectors.toMap(Column::id, Column::type));
        return altered.schema().columns().stream()
                .anyMatch(column ->
                        !types.getOrDefault(column.id(), column.type()).equals(column.type()));
    }

    /** Files hold a column in one type, so a new type takes new files. The new key turns away writers of the old type. */
    private Table rewritten(Table old, Table altered) {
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
        return new Table(
                altered.id(),
                UUID.randomUUID(),
                old.version(),
                old.created(),
                old.modified(),
                old.definition(),
                altered.schema(),
                altered.layout(),
                altered.options(),
                TableFiles.of(write(altered, queries.execution(rows, session).placedAt(Placement.embedded("")))));
    }

    private List<DataFile> write(Table table, QueryExecution rows) {
        return session.isDryRun() ? List.of() : TableWrites.write(session, table, rows, Build.Rule.NONE);
    }
}
