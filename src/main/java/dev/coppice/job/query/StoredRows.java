package dev.coppice.job.query;

import dev.coppice.engine.Engine;
import dev.coppice.model.Column;
import dev.coppice.model.DataFile;
import dev.coppice.model.Definition;
import dev.coppice.model.FileBlocks;
import dev.coppice.model.Progress;
import dev.coppice.model.RowStream;
import dev.coppice.model.Statistics;
import dev.coppice.model.Table;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Handoff;
import dev.coppice.storage.Storage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/** Reads a run of a table's rows in their stored order, and only the blocks that hold them. It is not a query, and is free. */
public final class StoredRows {
    private final Storage storage;
    private final Engine engine;

    public StoredRows(Storage storage, Engine engine) {
        this.storage = storage;
        this.engine = engine;
    }

    /** The caller keeps the table's files alive until it closes the stream. */
    public RowStream read(Table table, List<Column> columns, long offset, long limit) {
        List<Supplier<RowStream>> parts = new ArrayList<>();
        long skip = offset;
        long wanted = limit;
        for (Iterator<DataFile> files = table.files().stream().iterator(); wanted > 0 && files.hasNext(); ) {
            DataFile file = files.next();
            if (skip < file.rows()) {
                long first = skip;
                long count = Math.min(wanted, file.rows() - skip);
                parts.add(() -> Damage.naming(List.of(table), () -> read(Scan.of(table, columns), file, first, count)));
                wanted -= count;
            }
            skip = Math.max(0, skip - file.rows());
        }
        return RowStream.concat(parts);
    }

    private RowStream read(Scan scan, DataFile file, long first, long count) {
        Storage home = scan.table().definition() instanceof Definition.Scratch ? storage.scratch() : storage;
        List<? extends Statistics> blocks = home.statistics(file).blocks();
        BitSet chosen = new BitSet();
        long skip = first;
        long start = 0;
        for (int block = 0; start < first + count; block++) {
            long rows = blocks.get(block).rows();
            start += rows;
            if (start <= first) {
                skip -= rows;
            } else {
                chosen.set(block);
            }
        }
        Handoff handoff = home.open(
                List.of(new FileBlocks(file, chosen)),
                scan.bindings().stream().map(Scan.Binding::source).toList());
        long skipped = handoff.isSliced() ? skip : first;
        try {
            Runnable confirm = () -> Damage.naming(List.of(scan.table()), () -> {
                handoff.confirm();
                return handoff;
            });
            return ConfirmedRows.batchByBatch(
                            () -> engine.run(
                                    new Rel.Limit(scan, count, skipped), any -> handoff.groups(), new Progress()),
                            confirm)
                    .onClose(handoff::close);
        } catch (RuntimeException e) {
            handoff.close();
            throw e;
        }
    }
}
