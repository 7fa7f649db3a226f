package dev.coppice.maintenance;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.common.Progress;
import dev.coppice.engine.Engine;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.session.OpenTransactions;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.PendingWrite;
import dev.coppice.storage.Storage;
import dev.coppice.storage.scan.ScanFiles;
import dev.coppice.vector.RowStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Rewrites some of a table's files in its present layout, and swaps them in within the same version. */
record Reclusterer(Catalog catalog, Storage storage, Engine engine, OpenTransactions transactions) {

    /** @param parts neighbouring files, of a leased table, and at most one part for each partition */
    void rewrite(Table table, List<Partition> parts, Progress progress) {
        List<Column> columns = table.layout().storedColumns(table.schema());
        List<DataFile> old =
                parts.stream().flatMap(part -> part.files().stream()).toList();
        try (PendingWrite write = storage.begin()) {
            List<DataFile> written;
            try (ScanFiles scanFiles = storage.openWhole(old, columns);
                    RowStream rows = engine.run(Scan.of(table, columns), scan -> scanFiles.groups(), progress)) {
                written = write.add(table.schema(), table.layout(), rows, progress);
                scanFiles.confirm();
            }
            storage.check(old);
            Map<DataFile, Swap> swaps = swaps(parts, TableFiles.of(written));
            transactions.whenThereAreNone(
                    progress, () -> write.commit(() -> catalog.commit(draft -> swap(draft, table, swaps), written)));
        }
    }

    private record Swap(List<DataFile> old, List<DataFile> rewritten) {}

    /** By the first of the old files. */
    private static Map<DataFile, Swap> swaps(List<Partition> parts, TableFiles written) {
        Map<DataFile, Swap> swaps = new HashMap<>();
        for (Partition part : parts) {
            Partition rewritten = written.partition(part.id())
                    .filter(found -> found.rows() == part.rows())
                    .orElseThrow(() -> new IllegalStateException("Rewriting changed the rows of " + part.id()));
            Instant lastWrite = part.written();
            List<DataFile> files = rewritten.files().stream()
                    .map(file -> new DataFile(
                            file.path(),
                            file.partition(),
                            file.rows(),
                            file.physicalBytes(),
                            file.logicalBytes(),
                            lastWrite,
                            file.sortedBy(),
                            file.largeValues()))
                    .toList();
            swaps.put(part.files().get(0), new Swap(part.files(), files));
        }
        return swaps;
    }

    /** Users come first: where one has replaced any of the old files since, the work on that partition is thrown away. */
    private static void swap(Draft draft, Table read, Map<DataFile, Swap> swaps) {
        if (draft.snapshot()
                .findTable(read.id())
                .filter(now -> now.key().equals(read.key()))
                .isEmpty()) {
            return;
        }
        draft.rearrangeTable(read.id(), current -> {
            List<DataFile> files = current.list();
            List<DataFile> changed = new ArrayList<>();
            for (int at = 0; at < files.size(); ) {
                Swap swap = swaps.get(files.get(at));
                if (swap != null && swap.old.equals(files.subList(at, Math.min(files.size(), at + swap.old.size())))) {
                    changed.addAll(swap.rewritten);
                    at += swap.old.size();
                } else {
                    changed.add(files.get(at++));
                }
            }
            return TableFiles.of(changed);
        });
    }
}
