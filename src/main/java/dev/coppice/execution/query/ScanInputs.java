package dev.coppice.execution.query;

import dev.coppice.engine.duckdb.cache.ScanCache;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.Reading;
import dev.coppice.session.Session;
import dev.coppice.sql.optimizer.ModestFloats;
import dev.coppice.sql.optimizer.NarrowDecimals;
import dev.coppice.sql.optimizer.NullOrders;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Storage;
import dev.coppice.storage.scan.ScanFiles;
import dev.coppice.storage.scan.SplitCache;
import dev.coppice.vector.RowStream;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Gets each kind of table ready for the engine. */
record ScanInputs(Storage storage, ExternalTables external, ScanCache cache) {

    static List<Column> neededBy(Scan scan) {
        return scan.bindings().stream().map(Scan.Binding::source).toList();
    }

    /** The logical size of the columns that a plan needs, in the blocks that are left to it. */
    static long bytesToRead(Rel plan, Function<Scan, Reading> readings) {
        long bytes = 0;
        for (Scan scan : plan.scans()) {
            bytes += scan.table().definition().hasFiles()
                    ? bytesOf(neededBy(scan), readings.apply(scan))
                    : scan.table().files().logicalBytes();
        }
        return bytes;
    }

    private static long bytesOf(List<Column> columns, Reading reading) {
        return reading.files().stream()
                .flatMap(file -> file.runs().stream())
                .flatMapToLong(run -> columns.stream().mapToLong(column -> run.logicalBytes(column, List.of())))
                .sum();
    }

    Rel withoutNeedlessChecks(Rel plan, Function<Scan, Reading> readings) {
        StoredNumbers stored = new StoredNumbers(storage, readings);
        return ModestFloats.mark(NullOrders.putLast(plan, stored::lacksNulls), stored);
    }

    NarrowDecimals decimals(Function<Scan, Reading> readings) {
        return new NarrowDecimals(new StoredNumbers(storage, readings));
    }

    ScanInput open(Scan scan, Function<Scan, Reading> readings, SplitCache cached, Session session) {
        Table table = scan.table();
        List<Column> needed = neededBy(scan);
        if (table.definition().hasFiles()) {
            Reading reading = readings.apply(scan);
            return ScanInput.of(
                    storage.open(reading.blocks(), needed, reading.mustBeExact(), cached, session.progress()));
        }
        if (table.definition() instanceof Definition.Computed computed) {
            Schema part = partWith(needed, table.schema());
            try (RowStream rows = computed.rows().apply(part)) {
                ScratchTable copy = ScratchTable.write(storage, part, rows, session.progress());
                return openScratch(copy.table(), needed, copy::close);
            }
        }
        return table.definition() instanceof Definition.Scratch
                ? openScratch(table, needed, () -> {})
                : external.open(scan, session);
    }

    /** Rows need a column even to be counted. */
    private static Schema partWith(List<Column> needed, Schema whole) {
        Set<Integer> ids = needed.stream().map(Column::id).collect(Collectors.toSet());
        List<Column> columns = whole.columns().stream()
                .filter(column -> ids.contains(column.id()))
                .toList();
        return new Schema(columns.isEmpty() ? whole.columns().stream().limit(1).toList() : columns, whole.lastId());
    }

    private ScanInput openScratch(Table table, List<Column> needed, Runnable release) {
        ScanFiles scanFiles = storage.scratch().openWhole(table.files().list(), needed);
        return new ScanInput(scanFiles.groups(), 0, 0, scanFiles::confirm, () -> {
            scanFiles.close();
            release.run();
        });
    }
}
