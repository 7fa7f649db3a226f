package dev.coppice.job.transfer;

import dev.coppice.job.query.Queries;
import dev.coppice.job.record.Effect;
import dev.coppice.job.record.Report;
import dev.coppice.job.record.Transferred;
import dev.coppice.job.session.Session;
import dev.coppice.job.write.Delivery;
import dev.coppice.job.write.Destination;
import dev.coppice.job.write.Restrictions;
import dev.coppice.job.write.TableWrites;
import dev.coppice.job.write.WriteMode;
import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Definition;
import dev.coppice.model.RowStream;
import dev.coppice.model.Schema;
import dev.coppice.model.Table;
import dev.coppice.model.TableId;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Copies tables. A copy that becomes a table of its own shares the original's files, and so takes no time or space. */
record Copies(WholeTables tables, Queries queries) {

    Report copy(List<TableId> ids, Destination destination, CopyKind kind, Session session) {
        List<Table> sources = ids.stream().map(id -> tables.find(id, session)).toList();
        Table first = sources.get(0);
        Delivery delivery = new Delivery(session, destination, sources);
        Table target = delivery.target();
        boolean alike = first.definition().hasFiles()
                && target.schema().equals(first.schema())
                && Objects.equals(target.layout().partitioning(), first.layout().partitioning());
        if (kind == CopyKind.CLONE || kind == CopyKind.SNAPSHOT) {
            WholeTables.checkStored(first);
            if (destination.decorated().decorator().isPresent()) {
                throw CoppiceException.invalid(
                        "A clone or a snapshot is a whole table, and cannot go into the partition "
                                + destination.decorated());
            }
            Definition origin = kind == CopyKind.CLONE
                    ? new Definition.Clone(first.id(), session.now())
                    : new Definition.Snapshot(first.id(), session.now());
            session.commit(draft -> {
                draft.createTable(target.withDefinition(origin).withFiles(first.files()));
                Restrictions.inherit(draft, session, sources, target.id());
            });
        } else if (alike && sources.size() == 1 && destination.mode() != WriteMode.WRITE_APPEND) {
            // Only an append could list one file twice in a table.
            delivery.commit(first.files().list());
        } else if (target.layout().isByIngestionTime()
                && first.layout().isByIngestionTime()
                && destination.decorated().decorator().isEmpty()) {
            delivery.commit(TableWrites.write(
                    session, target, rows(sources, target.layout().storedColumns(target.schema()), session)));
        } else {
            delivery.write(rows(sources, first.schema().columns(), session), queries);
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

    private RowStream rows(List<Table> sources, List<Column> wanted, Session session) {
        return RowStream.concat(
                sources.stream().map(table -> rowsOf(table, wanted, session)).toList());
    }

    private Supplier<RowStream> rowsOf(Table table, List<Column> wanted, Session session) {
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
        return () -> tables.read(table, columns, session);
    }
}
