package dev.coppice.execution.query;

import dev.coppice.common.Progress;
import dev.coppice.engine.Engine;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileBlocks;
import dev.coppice.metadata.Statistics;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.KeptFile;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Storage;
import dev.coppice.storage.scan.ScanFiles;
import dev.coppice.vector.RowStream;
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

    /** Whether {@link #select} keeps the order of these two files' rows. */
    public boolean areAlike(DataFile first, DataFile second) {
        return storage.schema(first).equals(storage.schema(second));
    }

    /** Every block of a table that the pruner does not judge. */
    public List<KeptFile> unpruned(Table table) {
        return Damage.naming(
                List.of(table),
                () -> table.files().stream()
                        .map(file -> new KeptFile(
                                file,
                                storage.statistics(file),
                                storage.allBlocks(file).blocks(),
                                new BitSet()))
                        .toList());
    }

    /** Runs a plan that only selects from its one scan, over exactly these blocks of files that are alike. */
    public RowStream select(Rel plan, List<FileBlocks> blocks, Progress progress) {
        Scan scan = plan.scans().get(0);
        Storage home = homeOf(scan.table());
        return Damage.naming(
                List.of(scan.table()),
                () -> run(plan, scan, home.open(blocks, ScanInputs.neededBy(scan), true, progress), progress));
    }

    private Storage homeOf(Table table) {
        return table.definition() instanceof Definition.Scratch ? storage.scratch() : storage;
    }

    private RowStream read(Scan scan, DataFile file, long first, long count) {
        Storage home = homeOf(scan.table());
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
        ScanFiles scanFiles = home.open(
                List.of(new FileBlocks(file, chosen)),
                scan.bindings().stream().map(Scan.Binding::source).toList());
        long skipped = scanFiles.isSliced() ? skip : first;
        return run(new Rel.Limit(scan, count, skipped), scan, scanFiles, new Progress());
    }

    private RowStream run(Rel plan, Scan scan, ScanFiles scanFiles, Progress progress) {
        try {
            Runnable confirm = () -> Damage.naming(List.of(scan.table()), () -> {
                scanFiles.confirm();
                return scanFiles;
            });
            return ConfirmedRows.batchByBatch(() -> engine.run(plan, any -> scanFiles.groups(), progress), confirm)
                    .onClose(scanFiles::close);
        } catch (RuntimeException e) {
            scanFiles.close();
            throw e;
        }
    }
}
