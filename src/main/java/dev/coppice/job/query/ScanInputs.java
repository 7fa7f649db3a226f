package dev.coppice.job.query;

import dev.coppice.job.session.Session;
import dev.coppice.model.Column;
import dev.coppice.model.Definition;
import dev.coppice.model.RowStream;
import dev.coppice.model.Table;
import dev.coppice.pruning.Reading;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Handoff;
import dev.coppice.storage.Storage;
import java.util.List;
import java.util.function.Function;

/** Gets each kind of table ready for the engine. */
record ScanInputs(Storage storage, ExternalTables external) {

    ScanInput open(Scan scan, Function<Scan, Reading> readings, Session session) {
        Table table = scan.table();
        List<Column> needed = scan.bindings().stream().map(Scan.Binding::source).toList();
        if (table.definition().hasFiles()) {
            Reading reading = readings.apply(scan);
            return ScanInput.of(
                    reading.mustBeExact()
                            ? storage.openExactly(reading.blocks(), needed)
                            : storage.open(reading.blocks(), needed));
        }
        if (table.definition() instanceof Definition.Computed computed) {
            try (RowStream rows = computed.rows().get()) {
                ScratchTable copy = ScratchTable.write(storage, table.schema(), rows, session.progress());
                return openScratch(copy.table(), needed, copy::close);
            }
        }
        return table.definition() instanceof Definition.Scratch
                ? openScratch(table, needed, () -> {})
                : external.open(scan, session);
    }

    private ScanInput openScratch(Table table, List<Column> needed, Runnable release) {
        Handoff handoff = storage.scratch().openWhole(table.files().list(), needed);
        return new ScanInput(handoff.groups(), 0, 0, () -> {
            handoff.close();
            release.run();
        });
    }
}
