package dev.coppice.job.transfer;

import dev.coppice.job.query.Queries;
import dev.coppice.job.query.StoredRows;
import dev.coppice.job.record.Effect;
import dev.coppice.job.record.Report;
import dev.coppice.job.record.Transferred;
import dev.coppice.job.session.Session;
import dev.coppice.job.write.Delivery;
import dev.coppice.job.write.Destination;
import dev.coppice.job.write.TableWrites;
import dev.coppice.job.write.WriteMode;
import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Definition;
import dev.coppice.model.LayoutSpec;
import dev.coppice.model.Permission;
import dev.coppice.model.RowStream;
import dev.coppice.model.Schema;
import dev.coppice.model.Table;
import dev.coppice.model.TableId;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Copies tables. A copy that becomes a table of its own shares the original's files, and so takes no time or space. */
record Copies(StoredRows stored, Queries queries) {

    /** A table whose stored rows the user may take whole. The id may have a partition decorator. */
    static Table source(TableId id, Session session) {
        session.authorize(Permission.TABLES_GET_DATA, id.undecorated());
        Table table = session.table(id.undecorated()).narrowedTo(id.decorator());
        session.access().checkWholeTable(table);
        if (!table.definition().hasFiles()) {
            throw CoppiceException.invalid(
                    id.describe() + " is not allowed for this operation because it is currently a "
                            + table.definition().tableType() + ".");
        }
        return table;
    }

    Report copy(List<TableId> ids, Destination asked, CopyKind kind, Session session) {
        List<Table> sources = ids.stream().map(id -> source(id, session)).toList();
        Table first = sources.get(0);
        Destination destination = session.snapshot().exists(asked.table())
                ? asked
                : asked.withLayout(
                        LayoutSpec.of(first.layout(), first.schema()),
                        first.options().withExpiration(asked.options().expiration()));
        Delivery delivery = new Delivery(session, destination, first.schema());
        Table target = delivery.target();
        boolean alike = target.schema().equals(first.schema())
                && Objects.equals(target.layout().partitioning(), first.layout().partitioning());
        if (kind == CopyKind.CLONE || kind == CopyKind.SNAPSHOT) {
            Definition origin = kind == CopyKind.CLONE
                    ? new Definition.Clone(first.id(), session.now())
                    : new Definition.Snapshot(first.id(), session.now());
            session.commit(
                    draft -> draft.createTable(target.withDefinition(origin).withFiles(first.files())));
        } else if (alike && sources.size() == 1 && destination.mode() != WriteMode.WRITE_APPEND) {
            // Only an append could list one file twice in a table.
            delivery.commit(first.files().list());
        } else if (target.layout().isByIngestionTime()
                && first.layout().isByIngestionTime()
                && destination.decorated().decorator().isEmpty()) {
            delivery.commit(TableWrites.write(
                    session, target, rows(sources, target.layout().storedColumns(target.schema()))));
        } else {
            delivery.write(rows(sources, first.schema().columns()), queries);
        }
        return Report.NONE
                .withReferencedTables(sources.stream().map(Table::id).toList())
                .withEffect(Effect.Operation.WRITE, target.id())
                .withTransferred(new Transferred(
                        0,
                        0,
                        sources.stream()
                                .mapToLong(table -> table.files().rows())
                                .sum(),
                        sources.stream()
                                .mapToLong(table -> table.files().logicalBytes())
                                .sum(),
                        0));
    }

    private RowStream rows(List<Table> sources, List<Column> wanted) {
        return RowStream.concat(
                sources.stream().map(table -> rowsOf(table, wanted)).toList());
    }

    private Supplier<RowStream> rowsOf(Table table, List<Column> wanted) {
        Schema own = new Schema(table.layout().storedColumns(table.schema()), 0);
        List<Column> columns = wanted.stream()
                .flatMap(column ->
                        own.column(column.name()).filter(found -> found.type().equals(column.type())).stream())
                .toList();
        if (columns.size() < wanted.size()
                || !columns.containsAll(table.schema().columns())) {
            throw CoppiceException.invalid("Provided Schema does not match "
                    + table.id().describe() + ". The tables of a copy must have the same columns.");
        }
        return () -> stored.read(table, columns, 0, Long.MAX_VALUE);
    }
}
