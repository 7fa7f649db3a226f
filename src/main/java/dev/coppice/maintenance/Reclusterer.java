package dev.coppice.maintenance;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.RewriteFiles;
import dev.coppice.catalog.commit.RewriteFiles.RewriteGroup;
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
import java.util.List;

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
            RewriteFiles rewrite = new RewriteFiles(table, groups(parts, TableFiles.of(written)));
            transactions.whenThereAreNone(progress, () -> write.commit(() -> catalog.commit(rewrite, written)));
        }
    }

    private static List<RewriteGroup> groups(List<Partition> parts, TableFiles written) {
        List<RewriteGroup> groups = new ArrayList<>();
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
            groups.add(new RewriteGroup(part.files(), files));
        }
        return groups;
    }
}
